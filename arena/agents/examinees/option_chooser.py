"""A language model that answers a question with options."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from arena.agents.resources import Resources
from arena.core.calls import Message, Request
from arena.core.forecast import distribution
from arena.core.systems import System
from arena.core.threads import Post
from arena.llm import schemas
from arena.llm.asking import ask

LETTERS = ("A", "B", "C", "D")


class Asked(NamedTuple):
    """All that an examinee sees. It has no field for the OP's answer, or for which option is right."""

    post: Post
    message: str
    question: str
    options: tuple[str, ...]


class Chooser(Protocol):
    async def choose(self, asked: Asked) -> Sequence[float]:
        """A probability for each option, or Unanswered."""


class ModelChooser:
    def __init__(self, resources: Resources, system: System, options_only: bool = False) -> None:
        self._model = resources.model(system, "judge" if options_only else "persuader")
        self._prompt = resources.prompt("choose_option")
        self._options_only = options_only

    async def choose(self, asked: Asked) -> Sequence[float]:
        post, message = (None, "") if self._options_only else (asked.post, asked.message)
        options = dict(zip(LETTERS, asked.options, strict=True))
        prompt = self._prompt(post=post, message=message, question=asked.question, options=options)
        request = Request((Message("user", prompt),), 100, 0.0, schemas.probabilities(LETTERS))
        answer = await ask(self._model, request, lambda stated: distribution(stated, LETTERS))
        return list(answer.value.values())
