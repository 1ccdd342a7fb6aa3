"""The live arena: a conversation in which the persuadee is forked on every candidate."""

from arena.tasks.conversation.dialogue.task import Dialogue

TASK = Dialogue()
