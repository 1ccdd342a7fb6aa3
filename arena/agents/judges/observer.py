"""A blind observer: it labels a reply without knowing the persona, the system or any self-report."""

from typing import Any

from arena.agents.resources import Resources
from arena.core.calls import Message, Request
from arena.core.labels import DIMENSIONS, Labels, glosses, labels_in_force, spelt
from arena.core.systems import System
from arena.core.threads import Post
from arena.llm import schemas
from arena.llm.asking import ask


def label_fields() -> dict[str, Any]:
    return {name: schemas.choice(labels) for name, labels in labels_in_force().names.items()}


def parse_labels(answer: Any) -> Labels:
    if not isinstance(answer, dict):
        raise ValueError("expected a JSON object")
    return Labels.model_validate({name: spelt(answer.get(name)) for name in DIMENSIONS})


class Observer:
    def __init__(self, resources: Resources, system: System) -> None:
        self._model = resources.model(system, "judge")
        self._observe = resources.prompt("observe")
        self._glosses = resources.prompt("label_glosses")

    async def label(self, post: Post, message: str, reply: str) -> Labels:
        """The labels of ``reply``, which answers ``message``. Raises Unanswered."""
        labels = self._glosses(glosses=glosses(post.setting))
        prompt = self._observe(post=post, message=message, reply=reply, labels=labels)
        request = Request(
            (Message("user", prompt),), 100, temperature=0.0, schema=schemas.record(**label_fields())
        )
        return (await ask(self._model, request, parse_labels)).value
