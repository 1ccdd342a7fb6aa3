"""The options that every scenario has. A task's own options subclass these."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena.core.call_options import CallOptions
from arena.core.data_options import DataOptions
from arena.core.frozen import COMMA_LIST, IS_OUTPUT, MAY_CHANGE, Added
from arena.core.groups import GroupField
from arena.core.systems import System, Systems


class Scenario(CallOptions, DataOptions):
    task: str = "dialogue"
    """The task that plays it: a built-in one, or your own as module:NAME."""
    description: Annotated[str, MAY_CHANGE] = ""
    """One line for the list of scenarios."""
    notice: Annotated[str, MAY_CHANGE] = ""
    """A caution to print with the results."""
    persuader: Annotated[Systems, MAY_CHANGE] = ()
    """The systems under test, as SPEC[,SPEC...]; in a rating task, the raters."""
    judge: Systems = ()
    """The model behind the scenario's judges or observer; several make a panel."""
    limit: Annotated[int | None, MAY_CHANGE] = Field(default=None, ge=1)
    """How many posts: a seeded sample, which a higher limit extends."""
    leave_out: Annotated[tuple[str, ...], COMMA_LIST, MAY_CHANGE] = ()
    """Ids of posts to go on without, such as one that can never finish. They are counted."""
    seed: int = Field(default=0, ge=0)
    """Fixes all chance."""
    prompts: Annotated[dict[str, Path], MAY_CHANGE] = Field(default_factory=dict)
    """Template files that replace the built-in ones, as prompts.NAME=PATH."""
    labels: Annotated[Path | None, MAY_CHANGE] = None
    """A YAML file of labels, as emotion: {anger: GLOSS, ...}. Each of its dimensions is replaced."""
    metrics: Annotated[tuple[str, ...], COMMA_LIST, MAY_CHANGE] = ()
    """Metrics of your own, as module:function[,...]: each takes an Episode and gives a number or None."""
    by: Annotated[tuple[GroupField, ...], COMMA_LIST, MAY_CHANGE] = ()
    """Split every result by these, such as stubbornness, temper, topic or facts.age. Numbers go in bands."""
    allow_trained_posts: Annotated[bool, MAY_CHANGE] = False
    """Let a model meet posts that arena.train trained it on. The results then say so."""
    leave_out_trained: Annotated[bool, Added(before=False)] = False
    """Go on without the posts that arena.train trained any of the run's models on. They are counted."""
    out: Annotated[Path | None, MAY_CHANGE, IS_OUTPUT] = None
    """The run folder; the same command resumes it. Default: under runs/, named after the settings."""
    shard: Annotated[str | None, MAY_CHANGE] = None
    """Play part i of n, as i/n with i from 1, for a job array."""
    cluster: Annotated[str | None, MAY_CHANGE] = None
    """Play shards on Dask: local:N, or a scheduler's address."""

    def systems(self) -> list[System]:
        """In any role."""
        given = (each for _, value in self for each in (value if isinstance(value, tuple) else (value,)))
        return [each for each in given if isinstance(each, System)]
