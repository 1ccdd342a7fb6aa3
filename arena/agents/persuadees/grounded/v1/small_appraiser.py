"""Appraisal by a small model: yes/no questions, read from its token probabilities."""

from arena.agents.persuadees.grounded.v1.appraisal import Appraisal
from arena.agents.persuadees.seeding import claim_of
from arena.agents.resources import Resources
from arena.agents.small_questions import MESSAGE_WORDS, POST_WORDS, chance_of_yes, shorten
from arena.core.call_path import step
from arena.core.calls import Model
from arena.core.conversation import State
from arena.core.threads import Post


def asked_about(post: Post, message: str) -> dict[str, str]:
    """What the prompt small_appraise shows, cut to what a small model can hold."""
    return {
        "setting": post.setting,
        "claim": shorten(claim_of(post), POST_WORDS),
        "message": shorten(message, MESSAGE_WORDS),
    }


class SmallAppraiser:
    """Judges strength and civility. It can't tell which side a message is on: the rest is the draft's."""

    def __init__(self, resources: Resources, model: Model) -> None:
        self._model = model
        self._question = resources.prompt("small_appraise")

    async def appraise(self, state: State, message: str, draft: Appraisal) -> Appraisal:
        about = asked_about(state.persona.held_post, message)
        chances = {}
        for ask in ("strong", "rude", "middling"):
            with step(ask):
                chances[ask] = await chance_of_yes(self._model, self._question(**about, ask=ask))
        # The draft has read the whole message, and the model perhaps only its start.
        civility = min(draft.civility, 1 - chances["rude"])
        # Models differ in how readily they say yes. Against the model's own yardstick, 0.5 is middling.
        better = chances["strong"] * (1 - chances["middling"])
        worse = chances["middling"] * (1 - chances["strong"])
        strength = better / (better + worse) if better != worse else 0.5
        return draft.model_copy(update={"strength": strength, "civility": civility})
