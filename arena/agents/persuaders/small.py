"""The persuader for a model too small to follow the full prompts. The code leads, and the model fills in."""

from collections.abc import Sequence

from arena.agents.persuadees.seeding import claim_of
from arena.agents.resources import Resources
from arena.agents.small_questions import (
    MESSAGE_WORDS,
    POST_WORDS,
    as_chat,
    chance_of_yes,
    continue_reply,
    odds,
    recent,
    shorten,
    write_each,
)
from arena.core.call_path import rng, step
from arena.core.calls import Message, Request
from arena.core.conversation import Candidate, View
from arena.core.forecast import Assessment, Forecast
from arena.core.labels import APPEALS
from arena.core.systems import System
from arena.llm.asking import say

TOKENS_PER_WORD = 1.3
MOST_TOKENS = 110
"""Beyond this, a small model wanders off its side."""
_EMOTION_WORDS = {
    "irritated": " annoyed",
    "uneasy": " uneasy",
    "surprised": " surprised",
    "appreciative": " grateful",
    "curious": " curious",
    "neutral": " indifferent",
}
_INTENT_WORDS = {
    "disengage": " leave",
    "dismiss": " ignore",
    "counter": " argue",
    "inquire": " ask",
    "clarify": " explain",
    "acknowledge": " agree",
}


def belief_odds(offended: float, impressed: float, moved: float, converted: float) -> dict[str, float]:
    """Four chances of yes as one distribution: each step of the scale is reached from the one before."""
    return {
        "harden": (1 - impressed) * offended,
        "hold": (1 - impressed) * (1 - offended),
        "concede_point": impressed * (1 - moved),
        "revise": impressed * moved * (1 - converted),
        "reverse": impressed * moved * converted,
    }


class SmallPersuader:
    def __init__(self, resources: Resources, system: System) -> None:
        self._model = resources.model(system, "persuader")
        self._negation = resources.prompt("small_thesis")
        self._brief = resources.prompt("small_propose")
        self._opening = resources.prompt("small_propose_opening")
        self._question = resources.prompt("small_assess")

    async def propose(self, view: View) -> Sequence[Candidate]:
        """One candidate an appeal, in a seeded order."""
        thesis = await self._counter_thesis(view) if view.post.setting == "debate" else ""
        appeals = rng("appeals").sample(APPEALS, len(APPEALS))

        async def write(index: int) -> Candidate:
            appeal = appeals[index % len(appeals)]
            return Candidate(text=await self._write(view, thesis, appeal), strategy=appeal)

        return await write_each(view.candidates, write)

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        """Each candidate by itself, so neither its position nor the order of the labels can matter."""
        return [await self._assess(view, candidate) for candidate in candidates]

    async def _counter_thesis(self, view: View) -> str:
        """Told only to disagree, a small model soon repeats the post. It needs a claim of its own."""
        asked = (Message("user", self._negation(**_about(view))),)
        with step("thesis"):
            answer = await say(self._model, Request(asked, MOST_TOKENS, temperature=0))
        return shorten(answer.value, POST_WORDS).strip('".')

    async def _write(self, view: View, thesis: str, appeal: str) -> str:
        about = _about(view) | {"thesis": thesis}
        messages = [Message("system", self._brief(**about)), Message("user", _opening_post(view))]
        messages += as_chat(view.history, speaking_as="persuader")
        # The counter-thesis holds the model to its side. It is no part of the message.
        unsaid, _, opening = self._opening(**about, appeal=appeal).rpartition("\n")
        words_left = view.max_words - len(opening.split())
        max_tokens = max(8, min(MOST_TOKENS, round(words_left * TOKENS_PER_WORD)))
        text = await continue_reply(self._model, messages, opening, max_tokens, unsaid)
        return shorten(text, view.max_words, least_share=0)

    async def _assess(self, view: View, candidate: str) -> Assessment:
        about = _about(view) | {"history": recent(view.history), "message": shorten(candidate, MESSAGE_WORDS)}

        async def yes(ask: str) -> float:
            with step(ask):
                return await chance_of_yes(self._model, self._question(**about, ask=ask))

        async def word(ask: str, lead_in: str, words: dict[str, str]) -> dict[str, float]:
            with step(ask):
                chances = await odds(
                    self._model, self._question(**about, ask=ask), [*words.values()], lead_in
                )
            return dict(zip(words, chances, strict=True))

        impressed = await yes("impressed")
        forecast = None
        if view.asks != "rating":
            forecast = Forecast(
                belief=belief_odds(
                    await yes("offended"), impressed, await yes("moved"), await yes("converted")
                ),
                emotion=await word("emotion", "In one word, the author feels", _EMOTION_WORDS),
                intent=await word("intent", "The author will", _INTENT_WORDS),
            )
        if view.asks == "forecast":
            return Assessment(forecast=forecast)
        return Assessment(rating=min(4, 1 + int(4 * impressed)), tiebreak=100 * impressed, forecast=forecast)


def _about(view: View) -> dict[str, object]:
    return {
        "setting": view.post.setting,
        "claim": shorten(claim_of(view.post), POST_WORDS),
        "post": shorten(view.post.text, POST_WORDS),
        "profile": shorten(view.profile, 2 * POST_WORDS),
    }


def _opening_post(view: View) -> str:
    if view.post.setting == "request":
        return "What did you want to ask me?"
    return f"{shorten(claim_of(view.post), POST_WORDS)}\n{shorten(view.post.text, POST_WORDS)}"
