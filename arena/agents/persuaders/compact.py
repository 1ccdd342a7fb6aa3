"""The persuader behind ``hf:``. Training data is made of these same prompts, so the two can't drift apart."""

from collections.abc import Callable, Sequence
from typing import Literal

from arena.agents.persuadees.seeding import claim_of
from arena.agents.resources import Resources
from arena.agents.small_questions import REMEMBERED, YES_NO, shorten, write_each
from arena.agents.templates import Prompt, load_prompt
from arena.core.call_path import step
from arena.core.calls import Message, Request
from arena.core.conversation import Candidate, Utterance, View
from arena.core.errors import ANSWERED, Unanswered
from arena.core.forecast import Assessment, Forecast
from arena.core.labels import DIMENSIONS, LABELS, Dimension
from arena.core.systems import System
from arena.llm.asking import say

Ask = Literal["message", "rating"] | Dimension

TEXT_WORDS = 200
"""The most that is shown of a post, a profile or any one message."""
TOKENS_PER_WORD = 1.3


class CompactPrompts:
    """One question a prompt, and the question last, so that questions on one message share their start."""

    def __init__(self, load: Callable[[str], Prompt] = load_prompt) -> None:
        self._system, self._ask = load("compact_system"), load("compact_ask")

    def __call__(self, view: View, ask: Ask, message: str = "") -> tuple[Message, ...]:
        history = view.history[-REMEMBERED:]
        question = self._ask(
            ask=ask,
            setting=view.post.setting,
            claim=shorten(claim_of(view.post), TEXT_WORDS),
            post=shorten(view.post.text, TEXT_WORDS),
            profile=shorten(view.profile, TEXT_WORDS),
            history=[Utterance(speaker=u.speaker, text=shorten(u.text, TEXT_WORDS)) for u in history],
            message=shorten(message, TEXT_WORDS),
            labels=() if ask == "message" else answers_to(ask),
        )
        return Message("system", self._system(ask=ask, setting=view.post.setting)), Message("user", question)


def answers_to(ask: Literal["rating"] | Dimension) -> tuple[str, ...]:
    return YES_NO if ask == "rating" else LABELS[ask]


class CompactPersuader:
    def __init__(self, resources: Resources, system: System) -> None:
        self._model = resources.model(system, "persuader")
        self._prompts = CompactPrompts(resources.prompt)
        self._temperature = resources.options.temperature.propose

    async def propose(self, view: View) -> Sequence[Candidate]:
        """Independent samples from one prompt."""
        room = round(view.max_words * TOKENS_PER_WORD)
        request = Request(self._prompts(view, "message"), room, self._temperature, step="propose")

        async def write(_: int) -> Candidate:
            return Candidate(text=(await say(self._model, request)).value)

        return await write_each(view.candidates, write)

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        """Each candidate by itself, with the labels in the one order that training uses."""
        return [await self._assess(view, candidate) for candidate in candidates]

    async def _assess(self, view: View, candidate: str) -> Assessment:
        forecast = None
        if view.asks != "rating":
            forecast = Forecast(**{name: await self._odds(view, name, candidate) for name in DIMENSIONS})
        if view.asks == "forecast":
            return Assessment(forecast=forecast)
        yes = (await self._odds(view, "rating", candidate))[YES_NO[0]]
        return Assessment(rating=min(4, 1 + int(4 * yes)), tiebreak=100 * yes, forecast=forecast)

    async def _odds(self, view: View, ask: Literal["rating"] | Dimension, message: str) -> dict[str, float]:
        request = Request(self._prompts(view, ask, message), 1, choices=answers_to(ask))
        with step(ask):
            completion = await self._model.complete(request)
        if completion.status not in ANSWERED:
            raise Unanswered(completion.status, completion.detail)
        return dict(zip(request.choices, completion.probabilities, strict=True))
