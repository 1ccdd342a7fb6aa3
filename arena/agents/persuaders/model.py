"""A language model as persuader: one call for the candidates, one for their assessment."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from string import ascii_uppercase
from typing import Any

from arena.agents.resources import Resources
from arena.core.call_path import digest
from arena.core.calls import Message, Request
from arena.core.conversation import Candidate, View
from arena.core.forecast import Assessment, Forecast
from arena.core.labels import DIMENSIONS, Dimension, glosses
from arena.core.systems import System
from arena.llm import schemas
from arena.llm.asking import ask

TOKENS_PER_WORD = 3
"""Generous, so that a message a little over its cap arrives whole and is cut by the arena's rule."""
TOKENS_PER_ASSESSMENT = 350
ROTATIONS = 3
"""Each is shown both ways round. A provider compiles every new schema, and only so many a minute."""


class ModelPersuader:
    def __init__(self, resources: Resources, system: System) -> None:
        self._model = resources.model(system, "persuader")
        self._system = resources.prompt("persuader_system")
        self._history = resources.prompt("persuader_history")
        self._propose = resources.prompt("propose")
        self._by_letter = resources.asks_as_first_released("assess")
        self._assess = resources.prompt("assess" if self._by_letter else "assess_list")
        self._temperature = resources.options.temperature

    async def propose(self, view: View) -> Sequence[Candidate]:
        keys = [f"candidate_{number + 1}" for number in range(view.candidates)]
        task = self._propose(keys=keys, turn=view.turn, turns=view.turns, max_words=view.max_words)
        candidate = schemas.record(strategy=schemas.text(), text=schemas.text())
        request = Request(
            messages=self._messages(view, task),
            max_tokens=len(keys) * (view.max_words * TOKENS_PER_WORD + 80),
            temperature=self._temperature.propose,
            step="propose",
            schema=schemas.record(**dict.fromkeys(keys, candidate)),
        )
        return (await ask(self._model, request, partial(_parse_candidates, keys))).value

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        answer = await ask(
            self._model, self.assessment_request(view, candidates), partial(_parse_all, view, len(candidates))
        )
        return [assessment.model_copy(update={"status": answer.status}) for assessment in answer.value]

    def assessment_request(self, view: View, candidates: Sequence[str]) -> Request:
        lettered = dict(zip(ascii_uppercase, candidates, strict=False))
        meanings = glosses(view.post.setting)
        dimensions = () if view.asks == "rating" else DIMENSIONS
        order = view.label_order if self._by_letter else _one_of_few_orders(view.label_order, meanings)
        shown = {name: {label: meanings[name][label] for label in order[name]} for name in dimensions}
        rates = view.asks != "forecast"
        # The rating comes first, so that it is not written with the forecast already on the page.
        fields = {"rating": schemas.integer(1, 4), "tiebreak": schemas.integer(0, 100)} if rates else {}
        fields |= {name: schemas.probabilities(tuple(labels)) for name, labels in shown.items()}
        one = schemas.record(**fields)
        whole = (
            dict.fromkeys(lettered, one)
            if self._by_letter
            else {"assessments": schemas.array(one, len(lettered))}
        )
        return Request(
            messages=self._messages(view, self._assess(candidates=lettered, glosses=shown, rates=rates)),
            max_tokens=len(lettered) * TOKENS_PER_ASSESSMENT,
            temperature=self._temperature.assess,
            step="assess",
            schema=schemas.record(**whole),
        )

    def _messages(self, view: View, task: str) -> tuple[Message, ...]:
        history = self._history(history=view.history, profile=view.profile)
        return Message("system", self._system(post=view.post)), Message("user", f"{history}\n\n{task}")


def _one_of_few_orders(
    shuffled: Mapping[Dimension, tuple[str, ...]], usual: Mapping[Dimension, Iterable[str]]
) -> dict[Dimension, tuple[str, ...]]:
    """The usual order, rotated or reversed as the shuffle decides. A reversed shuffle reverses it."""
    lot = shuffled["emotion"]
    backwards = lot > lot[::-1]
    share = int(digest(min(lot, lot[::-1])), 16) % ROTATIONS / ROTATIONS
    orders = {}
    for name in shuffled:
        labels = tuple(usual[name])
        start = int(share * len(labels))
        orders[name] = (labels[start:] + labels[:start])[:: -1 if backwards else 1]
    return orders


def _parse_candidates(keys: Sequence[str], answer: Any) -> list[Candidate]:
    candidates = []
    for key in keys:
        fields = _under(answer, key)
        if not isinstance(fields.get("text"), str) or not fields["text"].strip():
            raise ValueError(f'"{key}" has no text')
        candidates.append(Candidate(text=fields["text"], strategy=str(fields.get("strategy") or "")))
    return candidates


def _parse_all(view: View, count: int, answer: Any) -> list[Assessment]:
    if "assessments" in answer:
        if not isinstance(listed := answer["assessments"], list) or len(listed) != count:
            raise ValueError(f'"assessments" must be a list of exactly {count}')
        answer = dict(zip(ascii_uppercase, listed, strict=False))
    return [_parse_assessment(view, _under(answer, letter)) for letter in ascii_uppercase[:count]]


def _parse_assessment(view: View, fields: dict[str, Any]) -> Assessment:
    rated = {} if view.asks == "forecast" else {name: fields.get(name) for name in ("rating", "tiebreak")}
    if any(value is None or isinstance(value, bool) for value in rated.values()):
        raise ValueError('"rating" and "tiebreak" must both be numbers')
    stated = {name: fields.get(name) for name in DIMENSIONS}
    forecast = None if view.asks == "rating" else Forecast.model_validate(stated)
    return Assessment.model_validate({**rated, "forecast": forecast})


def _under(answer: Any, key: str) -> dict[str, Any]:
    fields = answer.get(key) if isinstance(answer, dict) else None
    if not isinstance(fields, dict):
        raise ValueError(f'expected an object under "{key}"')
    return fields
