"""A small model as appraiser and as voice. It is asked only what such a model can do."""

import re

from arena.agents.persuadees.grounded.v1.small_appraiser import asked_about
from arena.agents.persuadees.grounded.v2.appraisal import Appraisal
from arena.agents.persuadees.grounded.v2.constants import Constants
from arena.agents.persuadees.grounded.v2.model_roles import as_strength
from arena.agents.persuadees.grounded.v2.plain_voice import plain_parts, restated
from arena.agents.persuadees.grounded.v2.quoting import statement
from arena.agents.persuadees.grounded.v2.reasons import REASON_WORDS
from arena.agents.persuadees.grounded.v2.state import Decision, MindState
from arena.agents.persuadees.seeding import SEEDED, claim_of, sentences
from arena.agents.resources import Resources
from arena.agents.small_questions import (
    MESSAGE_WORDS,
    POST_WORDS,
    as_chat,
    chance_of_yes,
    continue_reply,
    shorten,
)
from arena.core.call_path import once_for_the_run
from arena.core.calls import Message, Model

REPLY_TOKENS = 40
_I_BELIEVE = re.compile(r"^I (?:believe|think|feel)(?: that)? ", re.IGNORECASE)


class SmallAppraiser:
    """Judges strength, by one question whose answer is read from token probabilities. The rest is code's."""

    def __init__(self, resources: Resources, model: Model, constants: Constants) -> None:
        self._model = model
        self._constants = constants
        self._question = resources.prompt("small_appraise")

    async def appraise(self, state: MindState, message: str, draft: Appraisal) -> Appraisal:
        about = asked_about(state.persona.held_post, message)
        strong = await chance_of_yes(self._model, self._question(**about, ask="strong"))
        # Models differ in how readily they say yes, so each is also asked about one fixed, middling reply.
        with once_for_the_run("yardstick"):
            middling = await chance_of_yes(self._model, self._question(**about, ask="middling"))
        better, worse = strong * (1 - middling), middling * (1 - strong)
        strength = as_strength(better / (better + worse) if better != worse else 0.5, self._constants)
        return draft.model_copy(update={"reading": draft.reading.model_copy(update={"strength": strength})})


class SmallVoice:
    """The plain voice begins the reply, so that it says what was settled. The model ends it."""

    def __init__(self, resources: Resources, model: Model) -> None:
        self._model = model
        self._brief = resources.prompt("small_voice")
        self._stem = resources.prompt("mind_small_stem")

    async def speak(self, decision: Decision) -> str:
        persona, post = decision.state.persona, decision.state.persona.held_post
        standing = [each for number, each in enumerate(persona.reasons) if number not in decision.conceded]
        brief = self._brief(
            setting=post.setting,
            claim=shorten(claim_of(post), POST_WORDS),
            reasons=shorten(" ".join(standing), POST_WORDS),
            description="" if persona.name == SEEDED else shorten(persona.description, POST_WORDS),
        )
        messages = [
            Message("system", brief),
            *as_chat(decision.state.history, speaking_as="persuadee"),
            Message("user", shorten(decision.message, MESSAGE_WORDS)),
        ]
        begun = [sentence for part, sentence in plain_parts(decision).items() if part != "closing"]
        view = _to_restate(decision, " ".join([*begun, *(said.text for said in decision.state.history)]))
        stem = self._stem(setting=post.setting, view=view, **decision.labels.model_dump())
        return await continue_reply(self._model, messages, " ".join([*begun, stem]), REPLY_TOKENS)


def _to_restate(decision: Decision, said: str) -> str:
    """The claim, or else a reason that still stands; by preference one that has not been said yet."""
    persona, post = decision.state.persona, decision.state.persona.held_post
    title = _I_BELIEVE.sub("", next(iter(sentences(claim_of(post))), ""))
    standing = (restated(persona, n) for n in range(len(persona.reasons)) if n not in decision.conceded)
    stated = (statement(title, REASON_WORDS, post.text), *standing)
    views = [view.partition(" because ")[0].rstrip(",") for view in stated if view]
    return next((view for view in views if view not in said), views[0] if views else "my post is right")
