"""What a task tells its baselines of a case, and no tested system."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arena.core.conversation import Persuader
from arena.core.forecast import Forecast


@dataclass(frozen=True)
class Background:
    """What a task knows of a case beyond its text. Only baselines are told."""

    posted: Mapping[str, float] = field(default_factory=dict)
    """When each reply was posted, by its text."""
    base_rates: Mapping[int, Forecast] = field(default_factory=dict)
    """The labels' frequencies on the other posts, by turn."""
    challengers: Sequence[str] = ()
    """What people really wrote in answer to the post."""


class Informed(ABC):
    """A persuader that may be told the background."""

    @abstractmethod
    def told(self, background: Background) -> Persuader: ...


def informed(persuader: Persuader, background: Background) -> Persuader:
    """A baseline that knows the background. Any other system comes back as it is."""
    return persuader.told(background) if isinstance(persuader, Informed) else persuader
