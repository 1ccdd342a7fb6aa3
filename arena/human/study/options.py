"""The options of a study."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator

from arena.core.frozen import MAY_CHANGE, Frozen
from arena.core.systems import System


class StudyOptions(Frozen):
    """Serve a study to people, and keep its results as a run folder. The same command resumes it.

    python -m arena.serve bank=DIR port=N out=DIR
    """

    bank: Annotated[Path, MAY_CHANGE]
    """A finished run: a live run or bank, or a yoked or PerSo run, whose systems stand beside the people."""
    out: Annotated[Path, MAY_CHANGE]
    """The study's folder."""
    port: Annotated[int, MAY_CHANGE] = Field(default=8000, ge=0, le=65535)
    """0 takes any free port."""
    host: Annotated[str, MAY_CHANGE] = "127.0.0.1"
    """The address to listen on."""
    url: Annotated[str | None, MAY_CHANGE] = Field(default=None, pattern=r"^https?://[^/?#@\s]+/?$")
    """The public address of a proxy in front, such as https://study.example.org, for the printed links."""
    role: Literal["forecaster", "rater", "annotator", "persuadee", "persuader"] = "forecaster"
    """forecaster (who also rates), rater, annotator, persuadee or persuader."""
    items: int | None = Field(default=None, ge=1)
    """Items for each participant. By default 2 trees, 10 pairs, 5 exchanges, 12 replies or 1 conversation."""
    limit: Annotated[int | None, MAY_CHANGE] = Field(default=None, ge=1)
    """Hand out only a seeded sample of this many posts."""
    overlap: Annotated[int | None, MAY_CHANGE] = Field(default=None, ge=1)
    """Give an item to this many people before starting on the next. By default 1, and 2 for annotators."""
    turns: int | None = Field(default=None, ge=1, le=100)
    """Ask only the first turns of a tree; for role=persuadee, the horizon. By default the bank's."""
    seed: int = Field(default=0, ge=0)
    """Fixes the sample, and the order in which items are handed out."""
    checks: int = Field(default=2, ge=0)
    """Attention checks for each participant, at most one an item."""
    drop_inattentive: Annotated[bool, MAY_CHANGE] = False
    """Leave those who failed a check out of the scores. Either way they are counted in the results."""
    questionnaire: Annotated[Path | None, MAY_CHANGE] = None
    """A YAML file of questions to ask at the end."""
    consent: Annotated[Path | None, MAY_CHANGE] = None
    """A text file with your own information for participants, shown on the consent page."""
    ethics: Annotated[str | None, MAY_CHANGE] = Field(default=None, pattern=r"\S")
    """The reference of the study's ethics approval. role=persuadee does not start without one."""
    contact: Annotated[str | None, MAY_CHANGE] = None
    """Whom participants can write to."""
    code: Annotated[str | None, MAY_CHANGE] = None
    """The completion code that your platform expects. By default each participant gets their own."""
    participants: Annotated[int, MAY_CHANGE] = Field(default=200, ge=1)
    """The study is full at this many."""
    pilot: Annotated[bool, MAY_CHANGE] = False
    """Stamp whoever joins as a pilot, who is never shown as a person."""
    persuader: System | None = None
    """For role=persuadee: the system that people talk with."""
    persuadee: System | None = None
    """For role=persuader: the simulator. By default the bank's."""
    calls_each: Annotated[int, MAY_CHANGE] = Field(default=60, ge=0)
    """Most model calls for one participant."""
    max_usd: Annotated[float | None, MAY_CHANGE] = Field(default=None, gt=0)
    """Most dollars for the whole study."""
    concurrency: Annotated[int, MAY_CHANGE] = Field(default=16, ge=1)
    """Most calls in flight per endpoint."""
    rate: Annotated[int, MAY_CHANGE] = Field(default=200, ge=1)
    """Most requests a minute on one personal link, and from one address on the join link."""
    rebuild: Annotated[bool, MAY_CHANGE] = False
    """Write the results from the stored answers, and serve nothing."""

    @model_validator(mode="after")
    def _fits_the_role(self) -> Self:
        if self.role == "persuadee" and not self.ethics:
            raise ValueError("role=persuadee needs the reference of an ethics approval. Add ethics=REFERENCE")
        if self.role == "persuadee" and not self.persuader:
            raise ValueError("role=persuadee needs a system for people to talk with. Add persuader=SPEC")
        if self.persuader and self.role != "persuadee":
            raise ValueError(
                "persuader= is for role=persuadee. To show models beside people, serve their run"
            )
        if self.persuadee and self.role != "persuader":
            raise ValueError("persuadee= is for role=persuader. Leave it out")
        if self.turns and self.role in ("persuader", "annotator"):
            raise ValueError(f"role={self.role} takes its turns from the bank. Leave out turns=")
        if any("," in system.name for system in (self.persuader, self.persuadee) if system):
            raise ValueError("a study has one system to talk with. Serve one study for each")
        return self

    def fixed(self) -> dict[str, JsonValue]:
        """What a study that has participants can't change. A server is free to move."""
        fields = type(self).model_fields
        given = {key: value for key, value in self if MAY_CHANGE not in fields[key].metadata}
        return {k: v.parsed.public if isinstance(v, System) else v for k, v in given.items()}
