"""A user's own class, function or task, named as package.module:Name."""

import importlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from arena.core.errors import InputError, suggest
from arena.core.spec import TYPED_KINDS

_may_import: ContextVar[bool] = ContextVar("may_import", default=True)


class CodeNotRun(Exception):
    """It names Python code, at a time when none may run."""


@contextmanager
def user_code(allowed: bool) -> Iterator[None]:
    token = _may_import.set(allowed)
    try:
        yield
    finally:
        _may_import.reset(token)


def load_object(path: str, built_in: Iterable[str] = TYPED_KINDS) -> Any:
    """``built_in`` are the words that a mistyped module may have been meant as."""
    if not _may_import.get():
        raise CodeNotRun(path)
    module_name, _, name = path.partition(":")
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        known = () if "." in module_name or error.name != module_name else tuple(built_in)
        what, hint = (
            ("back end or Python module", f" {suggest(module_name, known)}")
            if known
            else ("Python module", "")
        )
        raise InputError(f'"{path}": there is no {what} "{error.name}".{hint}') from None
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}.") from None
    except InputError:
        raise
    except Exception as error:  # importing runs the user's code
        raise InputError(f'"{path}": importing it raised {describe(error)}') from None
    if not hasattr(module, name):
        public = [each for each, value in vars(module).items() if callable(value) and each[0] != "_"]
        raise InputError(f'"{path}": {module_name} has no "{name}". {suggest(name, public)}')
    return getattr(module, name)


def describe(error: BaseException) -> str:
    """An error in a user's code, with the line that raised it."""
    from traceback import extract_tb

    last = extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({last.filename}, line {last.lineno})."
