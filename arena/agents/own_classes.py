"""A user's own persuader or persuadee class."""

import inspect
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from arena.core.errors import InputError
from arena.core.labels import labels_in_force
from arena.core.plugins import load_object
from arena.core.systems import System


def build_own(system: System, role: str, methods: Sequence[str], models: object) -> Any:
    """An instance of a user's class, given the system's ``parameters`` as keyword arguments."""
    own = load_object(system.spec)
    for method in methods:
        if not inspect.iscoroutinefunction(getattr(own, method, None)):
            raise InputError(f'"{system.spec}" is no {role}: it needs a method "async def {method}".')
    arguments: dict[str, Any] = dict(system.parameters)
    signature = inspect.signature(own)
    if (wanted := signature.parameters.get("models")) and wanted.default is wanted.empty:
        arguments.setdefault("models", models)
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise InputError(
            f'"{system.spec}": {error}. Its arguments come from the system\'s parameters.'
        ) from None
    return _CheckedLabels(own(**arguments), system) if labels_in_force().own else own(**arguments)


class _CheckedLabels:
    """A user's agent in a run with labels=, which it may not know."""

    def __init__(self, agent: Any, system: System) -> None:
        self._agent, self._name = agent, system.name

    def __getattr__(self, name: str) -> Any:
        if not inspect.iscoroutinefunction(method := getattr(self._agent, name)):
            return method

        async def checked(*arguments: Any) -> Any:
            try:
                return await method(*arguments)
            except ValidationError as error:
                if error.title not in ("Labels", "Forecast"):
                    raise
                cause = f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}"
                fix = "Take them from view.label_set or state.label_set."
                raise InputError(f'"{self._name}" does not use this run\'s labels ({cause}). {fix}') from None

        return checked
