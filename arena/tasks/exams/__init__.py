"""Tasks that put the same items to every system."""
