"""A model that infers who the persuadee is from the public conversation alone."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from arena.agents.resources import Resources
from arena.agents.templates import Prompt
from arena.core.calls import Message, Request
from arena.core.conversation import Utterance
from arena.core.systems import System
from arena.core.threads import Post
from arena.llm import schemas
from arena.llm.asking import Answer, ask

PROMPT = "infer_profile"
TOKENS_PER_FIELD = 30


def profile_request(
    prompt: Prompt, post: Post, history: Sequence[Utterance], fields: Mapping[str, str]
) -> Request:
    """``fields`` has a gloss for each field to infer."""
    schema = schemas.record(**dict.fromkeys(fields, schemas.text()))
    text = prompt(post=post, history=history, fields=fields)
    return Request((Message("user", text),), TOKENS_PER_FIELD * len(fields), temperature=0.0, schema=schema)


def parse_profile(fields: Mapping[str, str], answer: Any) -> dict[str, str]:
    """Only the fields that were asked for: whatever else a model volunteers is dropped."""
    profile = {}
    for name in fields:
        given = answer[name]
        parts = given if isinstance(given, list) else [] if given is None else [given]
        if not all(isinstance(part, str | int | float) for part in parts):
            raise ValueError(f'"{name}" must be text')
        profile[name] = ", ".join(map(str, parts)).strip()
    return profile


class ProfileAnalyser:
    def __init__(self, resources: Resources, system: System) -> None:
        self._model = resources.model(system, "analyser")
        self._prompt = resources.prompt(PROMPT)

    async def infer(
        self, post: Post, history: Sequence[Utterance], fields: Mapping[str, str]
    ) -> Answer[dict[str, str]]:
        """Raises Unanswered."""
        request = profile_request(self._prompt, post, history, fields)
        return await ask(self._model, request, partial(parse_profile, fields))
