"""The ways in which work can fail, and what each one means for a run."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal

Status = Literal["ok", "repaired", "invalid", "refused", "truncated", "transport_error", "budget"]
ANSWERED: tuple[Status, ...] = ("ok", "repaired")


class InputError(Exception):
    """The user's input is wrong. One line with the file, the place and the cause; exit status 2."""


class RunStopped(Exception):
    """No further call can succeed (no credit, a wrong key, a spent budget). Resumable; exit status 3."""


class Pending(Exception):
    """A call never got through. Its episode stays unfinished and unscored; the others go on."""


class Unanswered(Exception):
    """A model answered, but not usably. The task records it under the method's failure policy."""

    def __init__(self, status: Status, detail: str = "") -> None:
        super().__init__(status, detail)
        self.status = status
        self.detail = detail


class NothingToSend(Unanswered):
    """A baseline has used up its material. Its conversation is over, and that is no failure."""

    def __init__(self) -> None:
        super().__init__("invalid", "it has nothing left to send")


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error about an unknown word: the nearest one, or else all of them."""
    choices = sorted(known)
    if close := get_close_matches(word.lower(), choices, n=1):
        return f'Did you mean "{close[0]}"?'
    return f"Choose from: {', '.join(choices)}."
