"""In the style of PerSo's cognitive task: pick the OP's belief, emotion and intent from written options."""

from arena.tasks.exams.perso_cognitive.task import PersoCognitive

TASK = PersoCognitive()
