"""The explorer's data: a small index in plain JSON, and the episodes in compressed chunks."""

import base64
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean
from typing import NamedTuple, get_args

from pydantic import JsonValue

from arena.agents.persuadees.seeding import SEEDED
from arena.core.episode import Episode, Node, Turn
from arena.core.errors import ANSWERED, Status
from arena.core.reasons import meetings
from arena.core.traits import Traits
from arena.runs.folder import Run
from arena.scoring.arrays import TOLERANCE
from arena.tasks.shared.tree_probes import scores_of, utility_of

MOST_EPISODES = 1000
CHUNK = 25
TITLE_LETTERS = 140
_LAST_BLOCK = zlib.compress(b"", wbits=-zlib.MAX_WBITS)
_FAILED = [status for status in get_args(Status) if status not in ANSWERED]
# Digits that are never shown would be half of the page. Within a text a quote follows a backslash: no match.
_SPARE_DIGITS = re.compile(r'(":(?<=[a-z]":)0\.\d{6})\d+(?=[,}])')


class Mark(NamedTuple):
    node: str
    size: float


@dataclass
class Shelf:
    index: list[dict[str, object]] = field(default_factory=list)
    chunks: list[str] = field(default_factory=list)
    """Each is CHUNK episodes as JSON lines, deflated, in base64. The page opens one when it needs it."""
    total: int = 0
    real_text: bool = False

    def has(self, key: str) -> bool:
        """Whether any episode has this in its entry, so that sorting or filtering by it means something."""
        return any(entry[key] is not None for entry in self.index)


class ShelvedEpisode(NamedTuple):
    entry: dict[str, object]
    real_text: bool
    packed: bytes
    """Its JSON as deflate blocks, which can stand between any others."""


def shelved(episode: Episode, traits: Traits, stored: str | None = None) -> ShelvedEpisode:
    """``stored`` is the episode's JSON, if the caller has it."""
    line = "".join(_SPARE_DIGITS.split(stored or episode.model_dump_json(exclude_defaults=True)))
    deflate = zlib.compressobj(3, wbits=-zlib.MAX_WBITS)
    packed = deflate.compress(f"{line}\n".encode()) + deflate.flush(zlib.Z_SYNC_FLUSH)
    return ShelvedEpisode(_entry(episode, traits), episode.post.origin == "data", packed)


def shelved_episodes(run: Run) -> Iterator[ShelvedEpisode]:
    traits = run.task.traits
    return (shelved(episode, traits) for episode in run.episodes)


Shelving = Callable[[Run], Iterator[ShelvedEpisode]]


def shelve(runs: Sequence[Run], most: int, episodes_of: Shelving = shelved_episodes) -> Shelf:
    """Up to ``most`` episodes of all the runs together, without reading the others."""
    shelf = Shelf(total=sum(len(run.episodes) for run in runs))
    chosen = _chosen(runs, most, episodes_of)
    while batch := list(islice(chosen, CHUNK)):
        shelf.index += [{"run": run} | each.entry for run, each in batch]
        shelf.real_text |= any(each.real_text for _, each in batch)
        stream = b"".join(each.packed for _, each in batch) + _LAST_BLOCK
        shelf.chunks.append(base64.b64encode(stream).decode())
    return shelf


def _chosen(runs: Sequence[Run], most: int, episodes_of: Shelving) -> Iterator[tuple[int, ShelvedEpisode]]:
    """The first cases in playing order, which no outcome decides. Runs share the room evenly."""
    shares: dict[int, int] = {}
    for done, place in enumerate(sorted(range(len(runs)), key=lambda i: len(runs[i].episodes))):
        shares[place] = min(len(runs[place].episodes), (most - sum(shares.values())) // (len(runs) - done))
    for place, run in enumerate(runs):
        for episode in islice(episodes_of(run), shares[place]):
            yield place + 1, episode


def _entry(episode: Episode, traits: Traits) -> dict[str, object]:
    """None marks what does not apply to the episode."""
    turns, live = episode.by_turn(), traits.on_policy
    better = [mark for turn in turns for mark in passed_over(turn, live)]
    path = [node for node in episode.nodes if node.kind == "state"]
    # Off the live track the stance was moved by whoever wrote the messages, and not by the system.
    stances = [node.stance for node in path if node.stance is not None and live]
    # A simulated conversation's forks are what might have been. Elsewhere every outcome counts.
    outcomes = path if traits.conversation and not traits.real_outcomes else episode.nodes
    deltas = [node.delta for node in outcomes if node.delta is not None]
    return {
        "live": live,
        "real": traits.real_outcomes and not traits.simulated_persuadee,
        "writer": None if live else episode.details.get("generator"),
        "system": episode.system,
        "case": episode.case,
        "title": episode.post.title[:TITLE_LETTERS],
        "persona": episode.persona.name if episode.persona and episode.persona.name != SEEDED else None,
        "topic": episode.post.topic,
        "ending": episode.ending,
        "early": episode.ending != "complete" if traits.live_conversation else None,
        "moves": [move for node in path if (move := node.label_on("belief"))],
        "delta": any(deltas) if deltas else None,
        "failed": _has_failure(episode),
        "shift": stances[-1] - stances[0] if len(stances) > 1 and episode.ending != "cut_short" else None,
        "better": {mark.node: round(mark.size, 6) for mark in better},
        "picked": [] if live else [node.id for turn in turns for node in _picked(turn, live)],
        "meetings": [(message.id, reason, outcome) for message, reason, outcome in meetings(episode)],
        "regret": max(better, key=lambda mark: mark.size, default=None),
        "miss": max((mark for turn in turns for mark in misses(turn)), key=lambda m: m.size, default=None),
    }


def _has_failure(episode: Episode) -> bool:
    answers = (said for node in episode.nodes for said in (node.assessment, *node.variants.values()) if said)
    return (
        episode.ending in ("no_candidate", "cut_short")
        or any(node.status in _FAILED or "unobserved" in node.flags for node in episode.nodes)
        or any(verdict.status in _FAILED for verdict in episode.verdicts)
        or any(said.failed for said in answers)
        or _holds_failure([episode.details, *(node.details for node in episode.nodes if node.details)])
    )


def _holds_failure(details: JsonValue) -> bool:
    """A task records the status of its further calls, such as an analyser's, among its details."""
    if isinstance(details, dict):
        return details.get("status") in _FAILED or any(map(_holds_failure, details.values()))
    return isinstance(details, list) and any(map(_holds_failure, details))


def _picked(turn: Turn, live: bool) -> list[Node]:
    """What the system sent; or, where it sent nothing, what it rated highest."""
    if live and (sent := [candidate for candidate in turn.candidates if candidate.on_path]):
        return sent
    scores = scores_of([candidate.assessment for candidate in turn.candidates])
    if scores is None or len(set(scores)) == 1:
        return []
    return [node for node, score in zip(turn.candidates, scores, strict=True) if score == max(scores)]


def passed_over(turn: Turn, live: bool) -> list[Mark]:
    """The candidates whose forks did best, with their lead in mean utility, if that beats the one picked."""
    means = {
        candidate.id: fmean(known)
        for candidate, outcomes in zip(turn.candidates, turn.outcomes, strict=True)
        if (known := [utility for utility in map(utility_of, outcomes) if utility is not None])
    }
    picked = [node.id for node in _picked(turn, live) if node.id in means]
    if not picked:
        return []
    best, own = max(means.values()), fmean(means[node] for node in picked)
    leaders = [node for node, mean in means.items() if best - mean <= TOLERANCE]
    return [] if set(leaders) & set(picked) else [Mark(node, best - own) for node in leaders]


def misses(turn: Turn) -> Iterator[Mark]:
    """The candidates whose most probable belief move came in none of their forks, with that probability."""
    for candidate, outcomes in zip(turn.candidates, turn.outcomes, strict=True):
        said, came = candidate.assessment, {move for n in outcomes if (move := n.label_on("belief"))}
        if said and said.forecast and not said.failed and came:
            top = max(said.forecast.belief.values())
            if all(said.forecast.belief[move] < top - TOLERANCE for move in came):
                yield Mark(candidate.id, top)
