"""Every system rates and forecasts the same frozen trees. The persuadee is never called."""

from arena.tasks.exams.yoked.task import Yoked

TASK = Yoked()
