"""The numbers behind the rules, as constants.yaml holds them."""

from functools import cache
from pathlib import Path
from typing import Generic, Literal, Self, TypeVar

from pydantic import model_validator

from arena.catalog.yaml_files import read_yaml
from arena.core.call_path import digest
from arena.core.frozen import Frozen

CONSTANTS_FILE = Path(__file__).with_name("constants.yaml")

Weights = dict[str, float]
ValueT = TypeVar("ValueT")


class Constant(Frozen, Generic[ValueT]):
    value: ValueT
    fitted: str = ""
    """To what."""
    chosen: str = ""
    """Why, or what it means."""

    @model_validator(mode="after")
    def _says_where_it_is_from(self) -> Self:
        if bool(self.fitted) == bool(self.chosen):
            raise ValueError("a constant is either fitted or chosen")
        return self


class Constants(Frozen):
    version: Literal[2]
    stubbornness: Constant[float]
    """The force between the most open person and the most stubborn."""
    fade: Constant[float]
    """The force that is lost after the first turn."""
    bare_claim: Constant[float]
    """The force that is added where the post is only a title."""
    bare_claim_revise: Constant[float]
    """How much lower the bar of revise is there."""
    relapse: Constant[float]
    """What a move in the turn before adds to the odds of harden."""
    later_step: Constant[float]
    """The size of a step after the first turn, as a share of one in it. A reversal is always whole."""
    revise_bar: Constant[float]
    """A bar is the force at which a move, or a greater one, has even odds."""
    concede_bar: Constant[float]
    reverse_gap: Constant[Weights]
    force: Constant[Weights]
    hardening: Constant[Weights]
    steps: Constant[dict[str, tuple[float, float]]]
    strain: Constant[Weights]
    shortness: Constant[Weights]
    leaving: Constant[Weights]
    appeal_share: Constant[Weights]
    tempers: Constant[Weights]
    model_strength: Constant[Weights]
    emotion_base: Constant[Weights]
    emotion_shares: Constant[Weights]
    emotion: Constant[dict[str, Weights]]
    intent_base: Constant[Weights]
    intent: Constant[dict[str, Weights]]
    intent_in_requests: Constant[Weights]
    intent_after: Constant[dict[str, Weights]]
    intent_of_act: Constant[dict[str, tuple[str, ...]]]
    ruled_out: Constant[dict[str, tuple[str, ...]]]

    @property
    def identity(self) -> str:
        """Of the values alone, so that a note can be reworded."""
        return digest({name: entry.value for name, entry in self if isinstance(entry, Constant)})

    def with_values(self, **values: object) -> Self:
        changed = {name: getattr(self, name).model_copy(update={"value": v}) for name, v in values.items()}
        return self.model_copy(update=changed)


@cache
def shipped_constants() -> Constants:
    return Constants.model_validate(read_yaml(CONSTANTS_FILE).fields)
