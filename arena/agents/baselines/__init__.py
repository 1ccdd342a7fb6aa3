"""Systems that need no language model, to stand beside those that do."""

from arena.agents.baselines.background import Background, informed
from arena.agents.baselines.raters import build_baseline

__all__ = ["Background", "build_baseline", "informed"]
