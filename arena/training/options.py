"""The options of arena.train."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from arena.core.frozen import COMMA_LIST, MAY_CHANGE, Frozen

Recipe = Literal["sft", "dpo", "grpo", "forecaster"]

_OF_ADAPTERS = {"model", "accumulate", "rank", "max_tokens", "answer_tokens", "save_every"}
_FORECASTER_DEFAULTS = {"epochs": 30, "batch_size": 32}


class TrainingOptions(Frozen):
    """Train on exported data: a small forecaster, or a LoRA adapter for a language model.

    python -m arena.train recipe=forecaster data=PATH out=FOLDER
    python -m arena.train recipe=NAME data=PATH model=NAME_OR_FOLDER out=FOLDER

    recipe=forecaster takes format=outcomes, suits a CPU, and plays as trained-forecaster:FOLDER.
    The others train an adapter with TRL, which plays as hf:FOLDER:

    sft   a rater (format=ratings), a forecaster (forecasts), a writer (sft) or an analyser (profiles)
    dpo   a writer, on format=preferences
    grpo  a profile analyser, on format=profiles, rewarded by field accuracy
    """

    recipe: Recipe
    """How to train."""
    data: Annotated[tuple[Path, ...], COMMA_LIST, MAY_CHANGE] = Field(min_length=1)
    """What arena.export wrote: a file, or a folder, of which train.jsonl is read. Several as A,B."""
    model: str = Field(default="HuggingFaceTB/SmolLM2-135M-Instruct", min_length=1)
    """Where to start: a name on the hub, a model's folder, or an adapter to train further."""
    out: Annotated[Path, MAY_CHANGE]
    """The folder to write. The same command resumes an adapter from its last checkpoint."""
    epochs: float = Field(default=1, gt=0)
    """Passes over the data (forecaster: 30)."""
    steps: int | None = Field(default=None, ge=1)
    """Take this many steps, whatever epochs says."""
    batch_size: int = Field(default=8, ge=1)
    """Rows in a step (forecaster: 32); for grpo, the answers sampled on one prompt and compared."""
    accumulate: int = Field(default=1, ge=1)
    """Add up the gradients of this many batches for each step."""
    learning_rate: float | None = Field(default=None, gt=0)
    """Default: 5e-4 for sft, 5e-5 for dpo and grpo, 5e-3 for forecaster."""
    rank: int = Field(default=16, ge=1)
    """Of a new adapter."""
    max_tokens: int = Field(default=2048, ge=16)
    """Longer rows are counted and left out, since a cut prompt would lose its question."""
    answer_tokens: int = Field(default=160, ge=1)
    """The longest answer that grpo samples."""
    seed: int = Field(default=0, ge=0, lt=2**32)
    """Fixes the order of the rows, the first weights and grpo's samples."""
    save_every: Annotated[int, MAY_CHANGE] = Field(default=20, ge=1)
    """Steps between checkpoints."""
    shuffle_replies: bool = False
    """Train a control forecaster, on replies from other conversations. It should gain nothing from them."""

    @model_validator(mode="before")
    @classmethod
    def _with_the_recipes_defaults(cls, fields: Any) -> Any:
        is_forecaster = isinstance(fields, dict) and fields.get("recipe") == "forecaster"
        return _FORECASTER_DEFAULTS | fields if is_forecaster else fields

    @model_validator(mode="after")
    def _refuse_idle_keys(self) -> Self:
        defaults = type(self).model_fields
        if idle := sorted(key for key in self.idle_keys if getattr(self, key) != defaults[key].default):
            raise ValueError(f'recipe={self.recipe} takes no "{idle[0]}". Leave it out.')
        return self

    @property
    def idle_keys(self) -> set[str]:
        """Those that the recipe does not heed."""
        return _OF_ADAPTERS if self.recipe == "forecaster" else {"shuffle_replies"}
