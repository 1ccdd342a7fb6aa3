"""A SPEC, and what a scenario can say about the system behind it."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from arena.core.frozen import Frozen
from arena.core.secrets import without_secrets as without_secrets
from arena.core.spec import Kind, Spec, parse_spec, split_specs


class System(Frozen):
    """A model or agent in any role. A bare SPEC stands for ``{spec: SPEC}``."""

    spec: str = Field(min_length=1)
    """Such as openai:NAME, anthropic:NAME@URL, local:HUB_NAME or baseline:length."""
    name: str = ""
    """Its name in every output. Default: the SPEC without its URL."""
    key_env: str | None = None
    """The environment variable that holds its API key."""
    headers_env: dict[str, str] = Field(default_factory=dict)
    """Further HTTP headers, each with the environment variable that holds its value."""
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    """Extra fields for every request, such as reasoning_effort."""
    prompts: dict[str, Path] = Field(default_factory=dict, exclude_if=lambda given: not given)
    """Template files that replace the built-in ones for this persuader or persuadee alone."""
    family: str | None = None
    """The model family, for the trend with size and for warnings about judging one's own kin."""
    size: float | None = Field(default=None, gt=0)
    """Billions of parameters."""
    thinking: bool | None = None
    """Whether it reasons before answering. This only describes it: switch it in parameters."""
    cutoff: date | None = None
    """Its knowledge cutoff."""

    @model_validator(mode="before")
    @classmethod
    def _complete(cls, value: Any) -> Any:
        fields = {"spec": value.strip()} if isinstance(value, str) else value
        if isinstance(fields, dict) and isinstance(fields.get("spec"), str) and not fields.get("name"):
            return {**fields, "name": parse_spec(fields["spec"]).public}
        return fields

    @property
    def parsed(self) -> Spec:
        return parse_spec(self.spec)

    @property
    def kind(self) -> Kind:
        return self.parsed.kind

    @property
    def baseline(self) -> str | None:
        """Which baseline it is, if it is one."""
        return self.parsed.name if self.kind is Kind.BASELINE else None


def _as_systems(value: Any) -> Any:
    if isinstance(value, str):
        return [spec.strip() for spec in split_specs(value) if spec.strip()]
    return value if isinstance(value, list | tuple) else [value]


Systems = Annotated[tuple[System, ...], BeforeValidator(_as_systems)]
