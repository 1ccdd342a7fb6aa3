"""Fits how the verdicts of the model in ``grounded:SPEC`` count, on what moved real people."""

from arena.tasks.validation.calibrate.task import Calibrate

TASK = Calibrate()
