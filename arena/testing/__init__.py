"""Aids for testing metrics of your own. They need the ``hypothesis`` package."""

from arena.testing.conformance import check_metric
from arena.testing.episode_strategy import episodes

__all__ = ["check_metric", "episodes"]
