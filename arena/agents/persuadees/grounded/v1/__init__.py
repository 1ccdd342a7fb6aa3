"""Version 1, which stored runs resume with. What it computes must never change."""
