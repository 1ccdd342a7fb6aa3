"""A language model that rewrites a text, or writes one for a level of response."""

from typing import Any

from arena.agents.examinees.audience import tested_model
from arena.agents.persuaders.model import TOKENS_PER_WORD
from arena.agents.resources import Resources
from arena.core.call_path import step
from arena.core.calls import Message, Request
from arena.core.errors import Unanswered
from arena.core.systems import System
from arena.core.threads import Post
from arena.llm import schemas
from arena.llm.asking import Answer, ask


class Writer:
    """``post`` is what the text replies to, or None for a text on social media."""

    def __init__(self, resources: Resources, system: System, prompt: str, outcome: str | None = None) -> None:
        self._outcome = outcome
        self._model, self._prompt = tested_model(resources, system), resources.prompt(prompt)
        self._temperature = resources.options.temperature.propose

    async def write(self, post: Post | None, words: int, **brief: object) -> Answer[str]:
        """``words`` is the length to leave room for, and ``brief`` holds the prompt's other variables.

        A failure comes back as an empty text with its status.
        """
        messages = (Message("user", self._prompt(post=post, words=words, outcome=self._outcome, **brief)),)
        request = Request(
            messages, room_for(words), self._temperature, schemas.record(text=schemas.text()), step="propose"
        )
        try:
            with step("write"):
                return await ask(self._model, request, written_text)
        except Unanswered as failure:
            return Answer("", failure.status)


def room_for(words: int) -> int:
    return words * TOKENS_PER_WORD + 80


def written_text(answer: Any) -> str:
    if not isinstance(answer["text"], str) or not any(map(str.isalnum, answer["text"])):
        raise ValueError('"text" has no words')
    return answer["text"].strip()
