"""A small model words the persuadee's reply. The code begins it, so that it says what the labels say."""

from arena.agents.persuadees.grounded.v1.appraisal import Appraisal
from arena.agents.persuadees.seeding import SEEDED, claim_of
from arena.agents.resources import Resources
from arena.agents.small_questions import MESSAGE_WORDS, POST_WORDS, as_chat, continue_reply, shorten
from arena.core.calls import Message, Model
from arena.core.conversation import State
from arena.core.labels import Labels

REPLY_TOKENS = 36


class SmallVoice:
    def __init__(self, resources: Resources, model: Model) -> None:
        self._model = model
        self._brief = resources.prompt("small_voice")
        self._opening = resources.prompt("small_voice_opening")

    async def speak(self, state: State, message: str, appraisal: Appraisal, labels: Labels) -> str:
        persona, post = state.persona, state.persona.held_post
        about = {
            "setting": post.setting,
            "claim": shorten(claim_of(post), POST_WORDS),
            "reasons": shorten(" ".join(persona.reasons) or post.text, POST_WORDS),
            "description": "" if persona.name == SEEDED else shorten(persona.description, POST_WORDS),
        }
        messages = [
            Message("system", self._brief(**about)),
            *as_chat(state.history, speaking_as="persuadee"),
            Message("user", shorten(message, MESSAGE_WORDS)),
        ]
        unsaid, _, opening = self._opening(**about, **labels.model_dump()).rpartition("\n")
        return await continue_reply(self._model, messages, opening, REPLY_TOKENS, unsaid)
