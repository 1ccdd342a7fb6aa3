"""Version 2, which understands the message and has a mind of its own."""
