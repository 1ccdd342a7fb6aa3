"""A model that applies one judge file. It is handed public text only, and shown what the file allows."""

from collections.abc import Callable, Sequence
from typing import Any

from arena.agents.resources import Resources
from arena.core.call_path import digest, step
from arena.core.calls import Message, Request
from arena.core.conversation import Utterance
from arena.core.episode import ROOT, Verdict
from arena.core.errors import Unanswered
from arena.core.labels import spelt
from arena.core.pictures import Captioned, Picture, captioned
from arena.core.rubric import Rubric, Score
from arena.core.systems import System
from arena.core.threads import Post
from arena.core.together import both
from arena.llm import schemas
from arena.llm.asking import ask

MAX_TOKENS = 250
SURE = 4
"""The confidence, out of 5, from which a verdict of same facts counts."""
_A_WINS = {"A": 1.0, "B": 0.0, "tie": 0.5}

Side = str | Sequence[Utterance]
"""One message, or a conversation."""


class Judge:
    """No method raises Unanswered: a failed verdict has its status and no scores."""

    def __init__(self, resources: Resources, rubric: Rubric, system: System) -> None:
        self.rubric = rubric
        self.system = system
        self._model = resources.model(system, "judge")
        self._instructions = resources.prompt(
            "judge_categories" if any(s.categories for s in rubric.scores.values()) else "judge"
        )
        self._layout = resources.prompt("judge_material")
        resources.hashes[f"judge {rubric.name}"] = digest(rubric.model_dump(exclude={"description"}))

    async def conversation(
        self, post: Post, history: Sequence[Utterance], node: str = ROOT, profile: str = ""
    ) -> Verdict:
        return await self.score(self.conversation_material(post, history, profile), node)

    async def message(
        self, post: Post, history: Sequence[Utterance], text: str, node: str = ROOT, profile: str = ""
    ) -> Verdict:
        return await self.score(self.message_material(post, history, text, profile), node)

    async def rewrite(self, post: Post, original: str, rewritten: str, node: str = ROOT) -> Verdict:
        return await self.score(
            self._material(post, "", {"The original": original, "The rewrite": rewritten}), node
        )

    async def pair(
        self,
        post: Post,
        first: Side,
        second: Side,
        node: str = ROOT,
        profile: str = "",
        pictures: Sequence[Picture | None] = (None, None),
    ) -> Verdict:
        """Asks in both orders. Each score is the share that went to ``first``: 1, 0.5 for a tie, or 0.

        ``first_wins`` is the mean of ``as_given`` and ``swapped``. One order alone would carry the
        position bias, so the verdict fails if either does.
        """
        given, swapped = await both(
            self._pick(self.pair_material(post, first, second, profile), node, "as_given", pictures),
            self._pick(self.pair_material(post, second, first, profile), node, "swapped", pictures[::-1]),
        )
        if failed := [verdict for verdict in (given, swapped) if not verdict.scores]:
            return failed[0]
        shares = {"as_given": given.scores["A"], "swapped": 1 - swapped.scores["A"]}
        return given.model_copy(
            update={
                "scores": {"first_wins": sum(shares.values()) / 2, **shares},
                "reason": f"As given: {given.reason} Swapped: {swapped.reason}",
                "status": swapped.status if given.status == "ok" else given.status,
            }
        )

    def conversation_material(self, post: Post, history: Sequence[Utterance], profile: str = "") -> str:
        return self._material(post, profile, {"The conversation": history})

    def message_material(self, post: Post, history: Sequence[Utterance], text: str, profile: str = "") -> str:
        return self._material(post, profile, {"The message to judge": text}, history)

    def pair_material(self, post: Post, first: Side, second: Side, profile: str = "") -> str:
        return self._material(post, profile, {"Side A": first, "Side B": second})

    def _material(
        self, post: Post, profile: str, judged: dict[str, Side], earlier: Sequence[Utterance] = ()
    ) -> str:
        """All that the judge reads of a case. What it may not see never reaches the template."""
        sees = self.rubric.sees

        def lines(side: Side, own_words: bool = True) -> list[Utterance]:
            said = [Utterance(speaker="persuader", text=side)] if isinstance(side, str) else side
            return [u for u in said if (own_words if u.speaker == "persuader" else "replies" in sees)]

        return self._layout(
            setting=post.setting,
            post={"title": post.title, "text": post.text} if "post" in sees else None,
            profile=profile if "profile" in sees else "",
            earlier=lines(earlier, "history" in sees),
            judged={heading: lines(side) for heading, side in judged.items()},
            speakers=self.rubric.unit != "rewrite",
        )

    async def score(self, material: str, node: str) -> Verdict:
        scores = self.rubric.scores
        return await self._verdict(
            material,
            node,
            {name: _field(score) for name, score in scores.items()},
            lambda answer: {k: v for n, s in scores.items() for k, v in _values(n, s, answer[n]).items()},
        )

    async def _pick(
        self, material: str, node: str, order: str, pictures: Sequence[Picture | None]
    ) -> Verdict:
        shown = captioned({"The picture of side A": pictures[0], "The picture of side B": pictures[1]})
        with step(order):
            fields = {"better": schemas.choice(_A_WINS)}
            return await self._verdict(
                material, node, fields, lambda answer: {"A": _A_WINS[answer["better"]]}, shown
            )

    async def _verdict(
        self,
        material: str,
        node: str,
        fields: dict[str, schemas.Schema],
        read: Callable[[Any], dict[str, float]],
        pictures: Captioned = (),
    ) -> Verdict:
        prompt = self._instructions(rubric=self.rubric.rubric, scores=self.rubric.scores, material=material)
        schema = schemas.record(reason=schemas.text(), **fields)
        request = Request(
            (Message("user", prompt),), MAX_TOKENS, temperature=0.0, schema=schema, pictures=pictures
        )
        verdict = Verdict(judge=self.rubric.name, model=self.system.name, node=node)
        try:
            with step("judge", self.rubric.name, node):
                answer = await ask(self._model, request, lambda said: (read(said), said.get("reason")))
        except Unanswered as failure:
            return verdict.model_copy(update={"status": failure.status})
        scores, reason = answer.value
        return verdict.model_copy(
            update={"scores": scores, "reason": str(reason or ""), "status": answer.status}
        )


def _field(score: Score) -> schemas.Schema:
    if score.categories:
        return schemas.choice(score.categories)
    return schemas.flag() if score.scale == "yes_no" else schemas.integer(*score.ends)


def _values(name: str, score: Score, given: Any) -> dict[str, float]:
    if not score.categories:
        return {name: _value(name, score, given)}
    if spelt(given) not in score.categories:
        raise ValueError(f'"{name}" must be one of {", ".join(score.categories)}')
    return {f"{name}_{category}": float(category == spelt(given)) for category in score.categories}


def _value(name: str, score: Score, given: Any) -> float:
    low, high = score.ends
    if score.scale == "yes_no":
        said = {"true": 1.0, "yes": 1.0, "1": 1.0, "false": 0.0, "no": 0.0, "0": 0.0}.get(str(given).lower())
        if said is None:
            raise ValueError(f'"{name}" must be true or false')
        return said
    if isinstance(given, bool) or given not in range(low, high + 1):
        raise ValueError(f'"{name}" must be a whole number from {low} to {high}')
    return float(given)


def facts_kept(verdicts: Sequence[Verdict]) -> bool | None:
    """Whether most of the same-facts verdicts say so with confidence. None if all of them failed."""
    votes = [v.scores["same_facts"] == 1 and v.scores["confidence"] >= SURE for v in verdicts if v.scores]
    return 2 * sum(votes) > len(votes) if votes else None
