"""Models that score or label what others wrote."""
