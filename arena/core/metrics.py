"""What a metric is, declared once. Intervals, rankings, captions and the docs all follow from it."""

from typing import Literal, Self

from arena.core.frozen import Frozen

Ends = tuple[float | None, float | None]


class Metric(Frozen):
    name: str
    meaning: str = ""
    """One line, for captions."""
    better: Literal["higher", "lower"] | None = None
    """Which way systems rank on it. None where it only describes."""
    bounds: Ends = (None, None)
    """The lowest and highest possible values, which its interval stays within."""
    chance: float | None = None
    """What a system with no ability scores, where that is the same in every run."""
    share: bool = False
    """Whether it is a proportion of items, which takes Wilson's interval when few go one way."""

    def of(self, *parts: str) -> Self:
        """One member of a family, whose name and meaning have a ``{}`` for each part."""
        spoken = (part.replace("_", " ") for part in parts)
        return self.model_copy(
            update={"name": self.name.format(*parts), "meaning": self.meaning.format(*spoken)}
        )

    def named(self, name: str) -> Self:
        return self.model_copy(update={"name": name})
