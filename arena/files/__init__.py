"""Any file that a user brings, as text, rows and values. Nothing here knows what the file is about."""
