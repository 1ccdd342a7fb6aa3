"""The live arena on the posts of the planted world."""

from arena.agents.planted.world import planted_post
from arena.catalog.personas import load_personas
from arena.core.errors import InputError
from arena.tasks.conversation.dialogue.cases import DialogueCase, assigned
from arena.tasks.conversation.dialogue.options import DialogueScenario
from arena.tasks.conversation.dialogue.task import Dialogue
from arena.tasks.protocol import Cases

DEFAULT_POSTS = 50


class Planted(Dialogue):
    def cases(self, scenario: DialogueScenario) -> Cases[DialogueCase]:
        if scenario.data is not None:
            raise InputError("the planted world makes its own posts. Leave out data=, or use scenario=cmv.")
        posts = [planted_post(scenario.seed, number + 1) for number in range(scenario.limit or DEFAULT_POSTS)]
        return Cases(assigned(posts, load_personas(scenario.personas), scenario), synthetic=True)


TASK = Planted()
