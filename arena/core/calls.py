"""One call to a language model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from arena.core.errors import Status
from arena.core.pictures import Captioned


class Message(NamedTuple):
    """One message of a Request: a role and its content."""

    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Request:
    """What to ask. The call log adds the call path, so equal requests at two paths are two calls."""

    messages: tuple[Message, ...]
    max_tokens: int
    """Room for the answer itself. Back ends add room for reasoning."""
    temperature: float | None = None
    schema: dict[str, Any] | None = None
    """A JSON schema that states the whole shape of the answer."""
    prefill: str = ""
    """The start of the answer, repeated in the completion. Only for a model that ``reads_tokens``."""
    choices: tuple[str, ...] = ()
    """Ask for the probability of each continuation, not for text. Only for a model that ``reads_tokens``."""
    check: Callable[[str], Status] | None = None
    """Grades the text on arrival, so that the log holds the call's final status."""
    key: str = ""
    """The call's key in the log, which fills it in."""
    seed: int | None = None
    """Fixed by the request and its call path. The log fills it in."""
    step: str = ""
    """Such as propose or assess. The log records it, and it is no part of the key."""
    after_truncation: bool = False
    """Whether the first ask ran out of tokens, so that a back end should allow much more reasoning."""
    pictures: Captioned = ()
    """Each with its caption, to show before the last message. Only for a model that ``takes_pictures``."""


@dataclass(frozen=True, slots=True)
class Completion:
    """A model's answer to one request."""

    text: str
    status: Status = "ok"
    detail: str = ""
    """Why the status is not ok. Never part of a conversation."""
    model: str = ""
    """The model id that the server returned."""
    input_tokens: int = 0
    """Cached ones included."""
    cached_tokens: int = 0
    output_tokens: int = 0
    probabilities: tuple[float, ...] = ()
    """One for each of the request's choices, summing to 1."""
    cache_write_tokens: int = 0
    """Input tokens billed for entering the prompt cache."""
    retries: int = 0
    """Attempts that failed before this one got through."""
    shortened: bool = False
    """Whether the model saw less than the whole prompt."""
    adaptations: tuple[str, ...] = ()
    """How the call differed from the request, because of the server."""
    batched: bool = False
    reasoning: str = ""
    """What the server returned apart from the answer. It goes into the log and nowhere else."""
    temperature: float | Literal["not sent"] | None = None
    """The one that was really used, where the back end says so."""


class Model(Protocol):
    @property
    def reads_tokens(self) -> bool:
        """Whether it runs in this process, and so takes ``prefill`` and ``choices``."""

    async def complete(self, request: Request) -> Completion:
        """Raises Pending when the call can't get through, and RunStopped when none can."""
