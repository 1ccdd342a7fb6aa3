"""Tasks in the style of PersuasionBench."""
