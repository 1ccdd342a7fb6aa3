"""The base of every record and options model, and the markers that option fields use."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict


class Frozen(BaseModel):
    """Immutable, and strict about unknown keys. Field docstrings become help text and schema text."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value if isinstance(value, list | tuple) else [value]


COMMA_LIST = BeforeValidator(_as_list)
"""In ``Annotated``: the field also takes ``a,b`` and a lone value."""

MAY_CHANGE = "may_change"
"""In ``Annotated``: the option alters no finished episode, so a resumed run may give another value."""

NAMES_FILES = "names_files"
"""In ``Annotated``: a text option that may name files to read, as an option of type Path does."""

IS_OUTPUT = "is_output"
"""In ``Annotated``: a path that is written, and so not looked for."""


@dataclass(frozen=True)
class Added:
    """In ``Annotated``: an option that shapes results, and that earlier releases did not have.

    A run stored without it had the value ``before``, given as JSON would hold it, and resumes with that.
    """

    before: Any
