"""A language model that picks a picture for a post, and may rewrite the post to go with it."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from arena.agents.examinees.audience import MAX_TOKENS
from arena.agents.examinees.seeing import seeing_model
from arena.agents.examinees.writer import room_for, written_text
from arena.agents.resources import Resources
from arena.core.call_path import step
from arena.core.calls import Message, Request
from arena.core.errors import Unanswered
from arena.core.pictures import Picture, captioned
from arena.core.systems import System
from arena.llm import schemas
from arena.llm.asking import Answer, ask


class Pick(NamedTuple):
    text: str
    place: int | None
    """Among the pictures on offer."""


class PicturePicker:
    def __init__(self, resources: Resources, system: System, outcome: str, text_is_free: bool) -> None:
        self._model, self._prompt = (
            seeing_model(resources, system, "persuader"),
            resources.prompt("pick_picture"),
        )
        self._temperature = resources.options.temperature.propose
        self._outcome, self._text_is_free = outcome, text_is_free

    async def pick(
        self, text: str, words: int, present: Picture | None, offered: Sequence[Picture], profile: str
    ) -> Answer[Pick]:
        """``words`` is the length to leave room for. A failure comes back empty, with its status."""
        letters, free = list(ascii_uppercase[: len(offered)]), self._text_is_free
        prompt = self._prompt(
            original=text,
            outcome=self._outcome,
            letters=letters,
            replacing=present is not None,
            text_is_free=free,
            profile=profile,
        )
        shown = {f"Picture {letter}": picture for letter, picture in zip(letters, offered, strict=True)}
        request = Request(
            (Message("user", prompt),),
            room_for(words) if free else MAX_TOKENS,
            self._temperature,
            schemas.record(picture=schemas.choice(letters), **({"text": schemas.text()} if free else {})),
            step="propose",
            pictures=captioned({"The present picture": present, **shown}),
        )

        def parse(said: Any) -> Pick:
            if said["picture"] not in letters:
                raise ValueError(f'"picture" must be one of {", ".join(letters)}')
            return Pick(written_text(said) if free else text, letters.index(said["picture"]))

        try:
            with step("write"):
                return await ask(self._model, request, parse)
        except Unanswered as failure:
            return Answer(Pick("", None), failure.status)
