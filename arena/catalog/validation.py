"""Turning pydantic's complaints into one line that names the place, the cause and the fix."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from arena.catalog.field_notes import field_notes
from arena.core.errors import InputError, suggest
from arena.core.secrets import HIDDEN, public

Location = tuple[str | int, ...]
ModelT = TypeVar("ModelT", bound=BaseModel)


class InvalidFields(InputError):
    """Reads as its first problem, and keeps the rest for ``arena.check``."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__(problems[0])
        self.problems = problems


def validate(
    model: type[ModelT], fields: Mapping[str, Any], place: Callable[[Location], str], noun: str
) -> ModelT:
    """``place`` says where a field came from, and ``noun`` what the user calls it."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        # A misspelt field also makes its right spelling missing; the misspelling is the news.
        found = sorted(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
        lines = [": ".join(filter(None, (place(each["loc"]), _cause(model, each, noun)))) for each in found]
        raise InvalidFields(lines) from None


def _cause(model: type[BaseModel], details: ErrorDetails, noun: str) -> str:
    names = [part for part in details["loc"] if isinstance(part, str)]
    name = ".".join(names)
    if details["type"] == "extra_forbidden":
        return f'unknown {noun} "{name}". {suggest(names[-1], _model_at(model, names[:-1]).model_fields)}'
    if details["type"] == "missing":
        meaning = field_notes(_model_at(model, names[:-1])).get(names[-1], "")
        return f'the {noun} "{name}" is missing. Add it. {meaning}'.strip()
    message = details["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
    if not name:
        return f"{message}."
    given = (
        HIDDEN
        if {"parameters", "headers_env"} & set(names)
        else str(public(details["input"], names[-1], True))[:60]
    )
    if details["type"] == "string_type":
        message = "it should be text; put it in quotes"
    return f'{name} can\'t be "{given}": {message[:1].lower()}{message[1:]}.'


def _model_at(model: type[BaseModel], names: list[str]) -> type[BaseModel]:
    for name in names:
        if field := model.model_fields.get(name):
            model = next(_models_in(field.annotation), model)
    return model


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
