"""Short conversations with a client whose profile is hidden, in the style of Psi-Bench."""

from arena.tasks.conversation.psi.task import Psi

TASK = Psi()
