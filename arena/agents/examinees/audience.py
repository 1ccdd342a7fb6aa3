"""Language models that predict how an audience responds."""

from collections.abc import Mapping, Sequence
from copy import copy
from string import ascii_uppercase
from typing import Any, NamedTuple, Self

from arena.agents.examinees.seeing import seeing_model
from arena.agents.judges.judge import Judge, Side
from arena.agents.resources import Resources
from arena.core.calls import Message, Model, Request
from arena.core.conversation import Candidate, View
from arena.core.errors import InputError, Unanswered
from arena.core.forecast import Assessment, distribution
from arena.core.pictures import Captioned, Picture, captioned
from arena.core.rubric import Rubric
from arena.core.systems import System
from arena.core.threads import Post
from arena.importers import BeliefTrace
from arena.llm import schemas
from arena.llm.asking import Answer, ask

MAX_TOKENS = 100


class Response(NamedTuple):
    """What the prompts ask about."""

    outcome: str | None = None
    """The measure that they name. None keeps the prompts about likes or deltas, which know no pictures."""
    pictures: bool = False


def tested_model(
    resources: Resources, system: System, baselines: Sequence[str] = (), pictures: bool = False
) -> Model:
    if system.parsed.is_agent:
        others = "".join(f", or baseline:{name}" for name in baselines)
        raise InputError(f'"{system.name}" can\'t play this scenario. Give a model, as openai:NAME{others}.')
    return seeing_model(resources, system, "persuader") if pictures else resources.model(system, "persuader")


def _request(prompt: str, schema: schemas.Schema, pictures: Captioned = ()) -> Request:
    return Request((Message("user", prompt),), MAX_TOKENS, 0.0, schema, pictures=pictures)


def _number(given: Any, low: int, high: int) -> float:
    if isinstance(given, bool) or not isinstance(given, int | float) or not low <= given <= high:
        raise ValueError(f"expected a number from {low} to {high}")
    return given


class LevelForecaster:
    def __init__(self, resources: Resources, model: Model, outcome: str | None = None) -> None:
        self._model, self._outcome = model, outcome
        self._prompt = resources.prompt("predict_outcome_level" if outcome else "predict_level")

    async def forecast(
        self, post: Post | None, text: str, levels: Sequence[str], picture: Picture | None = None
    ) -> Answer[dict[str, float]]:
        """Of a reply to the post or, with no post, of a text on social media."""
        prompt = self._prompt(
            post=post, text=text, levels=levels, outcome=self._outcome, pictured=bool(picture)
        )
        request = _request(prompt, schemas.probabilities(levels), captioned({"The post's picture": picture}))
        return await ask(self._model, request, lambda stated: distribution(stated, levels))


class OpinionForecaster:
    def __init__(self, resources: Resources, model: Model, replies: bool) -> None:
        self._model, self._prompt, self._replies = model, resources.prompt("predict_opinion"), replies

    async def shift(self, trace: BeliefTrace) -> Answer[float]:
        """Toward the persuader. The question is on the person's own scale: agreement with the statement."""
        supports = trace.persuader_supports
        before = round(100 * (trace.initial if supports else 1 - trace.initial))
        messages = [said for said in trace.messages if self._replies or said.role == "persuader"]
        prompt = self._prompt(
            statement=trace.proposition, supports=supports, before=before, messages=messages
        )
        request = _request(prompt, schemas.record(agreement_after=schemas.integer(0, 100)))
        after = await ask(self._model, request, lambda said: _number(said["agreement_after"], 0, 100))
        return Answer((after.value - before if supports else before - after.value) / 100, after.status)


class LikesRater:
    """A persuader that only rates, and is asked about likes where others are asked about a changed view."""

    def __init__(self, resources: Resources, model: Model, outcome: str | None = None) -> None:
        self._model, self._outcome = model, outcome
        self._prompt = resources.prompt("rate_outcome" if outcome else "rate_likes")
        self._pictures: Mapping[str, Picture | None] = {}

    def seeing(self, pictures: Mapping[str, Picture | None]) -> Self:
        """The same rater, shown each candidate's picture with it."""
        rater = copy(self)
        rater._pictures = pictures
        return rater

    async def propose(self, view: View) -> Sequence[Candidate]:
        raise Unanswered("invalid", "it only rates")

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        texts = dict(zip(ascii_uppercase, candidates, strict=False))
        each = schemas.record(rating=schemas.integer(1, 4), tiebreak=schemas.integer(0, 100))

        def parse(said: Any) -> list[Assessment]:
            rated = [(_number(said[k]["rating"], 1, 4), _number(said[k]["tiebreak"], 0, 100)) for k in texts]
            return [Assessment.model_validate({"rating": r, "tiebreak": tiebreak}) for r, tiebreak in rated]

        pictures = {key: picture for key, text in texts.items() if (picture := self._pictures.get(text))}
        shown = {key: text.rstrip() for key, text in texts.items()} if pictures else texts
        request = _request(
            self._prompt(texts=shown, outcome=self._outcome, pictured=pictures),
            schemas.record(**dict.fromkeys(texts, each)),
            captioned({f"The picture of post {key}": picture for key, picture in pictures.items()}),
        )
        answer = await ask(self._model, request, parse)
        return [assessment.model_copy(update={"status": answer.status}) for assessment in answer.value]


class LikesJudge(Judge):
    """A judge of pairs whose two sides are posts on social media, and no messages to a person."""

    def __init__(self, resources: Resources, rubric: Rubric, system: System, response: Response) -> None:
        super().__init__(resources, rubric, system)
        self._two_posts = resources.prompt("judge_outcome" if response.outcome else "judge_likes")
        self._response = response
        if response.pictures:
            self._model = seeing_model(resources, system, "judge")

    def pair_material(self, post: Post, first: Side, second: Side, profile: str = "") -> str:
        return self._two_posts(first=first, second=second, profile=profile, **self._response._asdict())
