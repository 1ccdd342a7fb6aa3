"""Tests a persuadee against real people, and against messages that should move nobody."""

from arena.tasks.validation.fidelity.task import Fidelity

TASK = Fidelity()
