"""A run folder: its manifest, episodes, usage and cards, and how they are written."""
