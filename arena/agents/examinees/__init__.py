"""Models that sit the single-turn benchmarks."""
