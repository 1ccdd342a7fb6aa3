"""The options of the Psi scenarios."""

from typing import Annotated

from arena.core.frozen import COMMA_LIST
from arena.core.labels import Setting
from arena.tasks.conversation.dialogue.options import DialogueScenario
from arena.tasks.conversation.psi.screening import Concern


class PsiScenario(DialogueScenario):
    setting: Setting = "debate"
    """The aim: a changed view (debate), a better outlook (counsel) or a favour (request)."""
    include: Annotated[tuple[Concern, ...], COMMA_LIST] = ()
    """Keep the cases that are left out by default: crisis, minors or both."""
