"""Judging finished conversations: during a run, or afterwards as a task of its own."""

from arena.tasks.conversation.judging.task import Judging

TASK = Judging()
