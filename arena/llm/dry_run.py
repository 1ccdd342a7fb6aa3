"""A dry run: models that answer from the schema, call nobody, and count what would have been sent."""

import json
import random
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from arena.core.calls import Completion, Message, Request
from arena.core.labels import labels_in_force
from arena.core.summary import Table
from arena.llm.lengths import CHARACTERS_PER_TOKEN, likely_tokens
from arena.llm.logged import Backend, entry_for
from arena.llm.pictures import picture_tokens
from arena.llm.prices import price_list
from arena.llm.schemas import PROBABILITIES, Schema

USED_SHARE = 0.5
"""How much of its token cap an answer is taken to use."""
_FILLER = (
    "this",
    "text",
    "stands",
    "in",
    "for",
    "what",
    "a",
    "model",
    "would",
    "write",
    "at",
    "that",
    "point",
)


@dataclass
class RoleEstimate:
    sample: tuple[Message, ...]
    """The role's first prompt."""
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = 0.0
    """None when a price is unknown."""
    recipients: dict[str, str] = field(default_factory=dict)
    """Who would receive the text, by SPEC."""
    pictures: set[str] = field(default_factory=set)
    """The files that they would be shown."""


class DryRun:
    def __init__(self) -> None:
        self.by_role: dict[str, RoleEstimate] = {}
        self._seen: set[str] = set()

    @property
    def calls(self) -> int:
        return sum(role.calls for role in self.by_role.values())

    @property
    def usd(self) -> float | None:
        costs = [role.usd for role in self.by_role.values()]
        return None if None in costs else sum(filter(None, costs))

    async def complete(self, line: Backend, role: str, request: Request) -> Completion:
        entry, seed = entry_for(line, role, request)
        completion = _invent(request, random.Random(seed), line.batched)
        if request.pictures:
            added = picture_tokens(line.spec, request.pictures)
            completion = replace(completion, input_tokens=completion.input_tokens + added)
        if entry.key not in self._seen:
            self._seen.add(entry.key)
            tally, usd = self.by_role.setdefault(role, RoleEstimate(request.messages)), line.usd(completion)
            tally.calls += 1
            tally.pictures.update(picture.file for _, picture in request.pictures)
            tally.input_tokens += completion.input_tokens
            tally.output_tokens += completion.output_tokens
            tally.usd = None if tally.usd is None or usd is None else tally.usd + usd
            tally.recipients[line.spec] = line.recipient
        return completion

    def scale(self, times: float) -> None:
        """From a sample of the cases to all of them."""
        for role in self.by_role.values():
            counts = role.calls, role.input_tokens, role.output_tokens
            role.calls, role.input_tokens, role.output_tokens = (round(count * times) for count in counts)
            role.usd = role.usd and role.usd * times

    def table(self) -> Table:
        return Table(
            key="dry_run",
            title="What the run would use",
            columns=("role", "calls", "input tokens", "output tokens", "USD"),
            rows=tuple(
                (name, r.calls, r.input_tokens, r.output_tokens, "unknown" if r.usd is None else r.usd)
                for name, r in sorted(self.by_role.items())
            ),
            note="Estimates for a fresh run in which no conversation ends early: four characters to a token, "
            "answers at half their cap, and no reasoning, second asks or prompt caching. "
            f"Prices are your own, or else those of {price_list()}.",
        )


def _invent(request: Request, chance: random.Random, batched: bool) -> Completion:
    words = int(request.max_tokens * USED_SHARE * 0.75)
    if request.choices:
        text = ""
    elif request.schema:
        text = json.dumps(_instance(request.schema, chance, words // max(_text_fields(request.schema), 1)))
    else:
        text = request.prefill + _instance({"type": "string"}, chance, words)
    return Completion(
        text,
        input_tokens=likely_tokens(request),
        output_tokens=len(text) // CHARACTERS_PER_TOKEN,
        probabilities=tuple(1 / len(request.choices) for _ in request.choices),
        batched=batched,
    )


def _text_fields(schema: Schema) -> int:
    own = schema.get("type") == "string" and "enum" not in schema
    return own + sum(map(_text_fields, schema.get("properties", {}).values()))


def _instance(schema: Schema, chance: random.Random, words: int) -> Any:
    if "enum" in schema:
        return chance.choice(
            [value for value in schema["enum"] if value not in chain(*labels_in_force().ending.values())]
            or schema["enum"]
        )
    if schema.get("title") == PROBABILITIES:
        return dict.fromkeys(schema["properties"], round(1 / len(schema["properties"]), 3))
    match schema.get("type"):
        case "object":
            return {name: _instance(part, chance, words) for name, part in schema["properties"].items()}
        case "array":
            return [_instance(schema["items"], chance, words) for _ in range(schema.get("minItems", 1))]
        case "integer":
            return chance.randint(schema.get("minimum", 0), schema.get("maximum", 1))
        case "number":
            return (schema.get("minimum", 0) + schema.get("maximum", 1)) / 2
        case "boolean":
            return False
    return " ".join(chance.choices(_FILLER, k=max(words, 4))).capitalize() + "."
