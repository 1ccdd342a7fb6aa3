"""Testing judges on real pairs of arguments, of which one earned a delta."""

from arena.tasks.validation.judge_validation.task import JudgeValidation

TASK = JudgeValidation()
