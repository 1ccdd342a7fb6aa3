"""Real dialogues, turn by turn: the system forecasts the real OP's next reply."""

from arena.tasks.exams.replay.task import Replay

TASK = Replay()
