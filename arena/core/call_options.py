"""The options that govern calls to models."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from arena.core.frozen import MAY_CHANGE, Added, Frozen
from arena.core.secrets import has_clear_login


class Temperatures(Frozen):
    propose: float = Field(default=1.0, ge=0, le=2)
    assess: float = Field(default=0.0, ge=0, le=2)
    react: float = Field(default=1.0, ge=0, le=2)
    """Forks are samples of the persuadee's reactions, so they must be free to differ."""

    def __str__(self) -> str:
        return ", ".join(f"{step} {value:g}" for step, value in self)


class CallOptions(Frozen):
    concurrency: Annotated[int, MAY_CHANGE] = Field(default=16, ge=1)
    """Most calls in flight per endpoint."""
    dry_run: Annotated[bool, MAY_CHANGE] = False
    """Print calls, tokens, cost, recipients and sample prompts, and make no call."""
    batch: Annotated[bool, MAY_CHANGE] = False
    """Send the calls of a single-step task through the providers' batch APIs."""
    max_usd: Annotated[float | None, MAY_CHANGE] = Field(default=None, gt=0)
    """Stop, resumably, before the run's calls can cost more than this in all."""
    max_calls: Annotated[int | None, MAY_CHANGE] = Field(default=None, ge=0)
    """Stop, resumably, once the run has this many answered calls in all."""
    max_refusals: Annotated[int, MAY_CHANGE] = Field(default=20, ge=1)
    """Stop, resumably, once a model has refused this many calls in a row, on more than one post."""
    prices: Annotated[Path | None, MAY_CHANGE] = None
    """A YAML file of prices per million tokens. Default: ./prices.yaml, then the list of genai-prices."""
    rpm: Annotated[float | None, MAY_CHANGE] = Field(default=None, gt=0)
    """Most requests a minute per endpoint."""
    tpm: Annotated[float | None, MAY_CHANGE] = Field(default=None, gt=0)
    """Most tokens a minute per endpoint."""
    timeout: Annotated[float, MAY_CHANGE] = Field(default=300, gt=0)
    """Seconds to wait for one answer."""
    retries: Annotated[int, MAY_CHANGE] = Field(default=8, ge=0)
    """Further attempts at a call that does not get through."""
    max_wait: Annotated[float, MAY_CHANGE] = Field(default=30, ge=0)
    """Longest wait before a retry, in seconds, whatever the server asks for."""
    patience: Annotated[float, MAY_CHANGE] = Field(default=20, ge=0)
    """Seconds of nothing but failures from a model before the run stops. If given, calls retry that long."""
    moved: Annotated[bool | str, MAY_CHANGE] = Field(default=False, union_mode="left_to_right")
    """True if a resumed run's models are the same ones at a new address."""
    reasoning_tokens: int = Field(default=4000, ge=0)
    """Room for reasoning in the token cap of every call to a server. Raise it to redo truncated calls."""
    temperature: Annotated[Temperatures, Added(before={"propose": 1, "assess": 0, "react": 1})] = (
        Temperatures()
    )
    """For each step of a model persuader or persuadee, as temperature.propose=0.7."""
    any_language: Annotated[bool, Added(before=False)] = True
    """A model persuadee answers in its post's language, and the word cap holds for scripts without spaces."""
    request_version: Annotated[int, Added(before=1)] = Field(default=2, ge=1, le=2)
    """How models are asked. 1 is the first release's way, in which its runs resume."""

    @field_validator("moved")
    @classmethod
    def _a_flag_or_a_url(cls, value: bool | str) -> bool | str:
        if isinstance(value, str) and not ("://" in value and has_clear_login(value)):
            raise ValueError("it should be true, or the earlier URL")
        return value
