"""What the study needs of a role, and the wording and questions that roles share."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from pydantic import JsonValue

from arena.catalog.yaml_files import read_yaml
from arena.core.episode import Episode
from arena.core.labels import Dimension, Setting, glosses, labels_in_force
from arena.core.manifest import Entrant, Manifest
from arena.core.summary import Findings
from arena.core.systems import System
from arena.core.threads import Post
from arena.human.study.steps import Answers, Pick, Spread, Step
from arena.human.study.store import Participant
from arena.runs.atomic import write_atomically
from arena.runs.episodes import StoredEpisodes, entrant_folder, finished_files
from arena.runs.folder import Run


class Progress(NamedTuple):
    step: Step | None
    """What the item asks next. None when it is done."""
    episode: Episode | None = None
    """What the answers so far make."""
    calls: int = 0
    fault: str = ""
    """For the researcher's eyes."""
    retry: bool = False
    """Whether a model could not be reached, so that the item is neither done nor has a next step."""
    outage: bool = False
    """Whether the fault is a model's, and so may meet the next participant too."""
    cut_short: bool = False
    """Whether the item ends here before its time."""


class Role(Protocol):
    name: str
    """Its part of wording.yaml."""
    source: Run
    manifest: Manifest
    """Of the results, before anyone has joined."""
    posts: Mapping[str, Post]
    """The post of each item, by the item's id."""
    items: int
    overlap: int = 1
    """The defaults of the options of these names."""

    def pinned(self) -> dict[str, JsonValue]:
        """What it chose at the first start, for the store to keep."""
        return {}

    def practice(self) -> Step | None:
        return None

    async def advance(self, who: Participant, item: str, answers: Answers, calls_left: int) -> Progress:
        """The same answers give the same result."""

    def entrant(self, who: Participant) -> Entrant:
        """Whose episodes the participant's are."""
        return Entrant(name=who.name, system=System(spec=who.kind, name=who.name), kind="person")

    def install(self, folder: Path) -> None:
        """Put the episodes of the systems that stand beside the people into the study's folder."""
        for entrant in self.manifest.entrants:
            origin, target = entrant_folder(self.source.folder, entrant), entrant_folder(folder, entrant)
            copied = finished_files(target)
            for name in finished_files(origin):
                content = (origin / name).read_bytes()
                if name not in copied or (target / name).read_bytes() != content:
                    write_atomically(target / name, content)

    def findings(self, folder: Path, answers: Mapping[str, Answers]) -> Findings:
        """What no episode holds, from each participant's answers by their name."""
        return Findings()

    def dismiss(self, who: Participant) -> None:
        """Send nothing more of theirs to a model."""
        return

    async def aclose(self) -> None:
        return


def without_people(run: Run, *notes: str) -> Manifest:
    """The run's manifest, for a study that takes over its systems' episodes."""
    systems = tuple(entrant for entrant in run.manifest.entrants if entrant.kind != "person")
    copied = f"The systems' episodes come from a run of scenario={run.manifest.scenario}, with its call log."
    return run.manifest.model_copy(
        update={"entrants": systems, "notes": (*run.manifest.notes, copied, *notes)}
    )


def one_episode_a_case(run: Run) -> Sequence[Episode]:
    """Those of the first system, which in a finished run has played every case."""
    first = without_people(run).entrants[:1]
    return StoredEpisodes(run.folder, run.manifest.model_copy(update={"entrants": first}))


@cache
def wording() -> dict[str, Any]:
    return read_yaml(Path(__file__).with_name("wording.yaml")).fields


def practice_post() -> Post:
    return Post.model_validate({"id": "practice", **wording()["practice"]["post"]})


def _title(label: str) -> str:
    return label.replace("_", " ").capitalize()


def ending_labels(*dimensions: Dimension) -> str:
    """Those that end a conversation, as a participant reads them. Empty if there are none."""
    ending = labels_in_force().ending
    return " or ".join(f'"{_title(label)}"' for name in dimensions for label in ending.get(name, ()))


def label_question(
    kind: type[Pick] | type[Spread], name: str, dimension: Dimension, setting: Setting, tense: str
) -> Pick | Spread:
    """In the same words for the labels that every model reads."""
    meanings = glosses(setting)[dimension]
    return kind(name, wording()["labels"][tense][dimension], {k: _title(k) for k in meanings}, meanings)


def self_report(dimension: Dimension) -> Pick:
    """The built-in labels in the first person. A bank's own keep their author's words."""
    text, labels = wording()["labels"], labels_in_force()
    meanings = (glosses() if dimension in labels.own else text["first_person"])[dimension]
    prompt = text["own"][dimension]
    if ending := ending_labels(dimension):
        prompt += f" {ending} ends the conversation."
    return Pick(dimension, prompt, {label: _title(label) for label in labels.names[dimension]}, meanings)
