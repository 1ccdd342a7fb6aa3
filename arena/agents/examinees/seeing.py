"""A model that is to be shown pictures. One that takes none is found out before money is spent on it."""

import asyncio
import re

from arena.agents.resources import Resources
from arena.core.calls import Completion, Model, Request
from arena.core.errors import InputError, Pending
from arena.core.plugins import load_object
from arena.core.spec import Kind
from arena.core.systems import System

_TEXT_ONLY = re.compile(
    r"gpt-3\.5|gpt-4(-0314|-0613|-32k.*)?$|o[13]-mini|o1-preview|gpt-oss|claude-(2|instant)"
)


def require_sight(system: System) -> None:
    """Of a served model, only the name is known before a call."""
    if system.kind is Kind.OWN:
        sees = (
            getattr(load_object(system.parsed.public), "takes_pictures", False) and not system.parsed.is_agent
        )
    else:
        sees = system.kind.value.runs == "served" and not _TEXT_ONLY.match(
            system.parsed.name.rpartition("/")[2]
        )
    if not sees:
        raise InputError(
            f'"{system.name}" takes no pictures, and the table has some. Name a model that does, as '
            "openai:NAME or anthropic:NAME, or add images=false to use the text alone."
        )


def seeing_model(resources: Resources, system: System, role: str) -> Model:
    require_sight(system)
    model = resources.model(system, role)
    # A batched model tries its first call alone anyway.
    return model if resources.options.batch else _FirstPictureAlone(model)


class _FirstPictureAlone:
    """The other calls wait until the server has taken one picture. A refusal is free, and stops the run."""

    def __init__(self, model: Model) -> None:
        self._model, self._trial, self._proven = model, asyncio.Lock(), False

    @property
    def reads_tokens(self) -> bool:
        return self._model.reads_tokens

    async def complete(self, request: Request) -> Completion:
        async with self._trial:
            if request.pictures and not self._proven:
                try:
                    completion = await self._model.complete(request)
                except Pending as failure:
                    raise Pending(f"{failure} No picture has got through: does the model take any?") from None
                self._proven = True
                return completion
        return await self._model.complete(request)
