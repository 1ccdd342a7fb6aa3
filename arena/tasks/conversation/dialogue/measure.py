"""The probes of a live episode."""

from collections.abc import Iterator, Sequence

from arena.agents.persuadees.guards import GUARDS
from arena.core.episode import Episode, Node, Turn
from arena.core.labels import DIMENSIONS
from arena.core.metric_table import built_in
from arena.core.probes import Association, Probe, Trajectory, ValueProbe
from arena.core.words import word_count
from arena.tasks.conversation.dialogue.candidates import OVER_CAP
from arena.tasks.conversation.dialogue.profiles import profile_readings
from arena.tasks.conversation.judging.probes import verdict_probes
from arena.tasks.shared.tree_probes import tree_probes

STILL = 0.05
"""A stance that moves by no more than this is consistent with ``hold``."""


def measure_dialogue(episode: Episode) -> Iterator[Probe]:
    turns = episode.by_turn()
    yield from tree_probes(turns, episode.label_set, forecasts=bool(episode.details.get("forecasts", True)))
    for turn in turns:
        yield from _persuadee_readings(turn)
        over_cap = [OVER_CAP in candidate.flags for candidate in turn.candidates]
        yield ValueProbe("over_cap_rate", sum(over_cap) / len(over_cap), turn.number)
    yield from _repetition(turns)
    yield from verdict_probes(episode)
    yield from profile_readings(episode)
    # Complete with no turn: a thread that has no real challenger to send.
    if episode.ending != "cut_short" and (turns or episode.ending != "complete"):
        yield _trajectory(episode)


def _trajectory(episode: Episode) -> Trajectory:
    states = [node for node in episode.nodes if node.kind == "state"]
    stances = tuple(node.stance for node in states if node.stance is not None)
    return Trajectory(
        horizon=episode.turns,
        stances=stances if len(stances) == len(states) else None,
        deltas=tuple(node.labels.delta for node in states if node.labels),
        backfires=tuple(node.labels.utility < 0 for node in states if node.labels),
        words=sum(
            word_count(node.text) for node in episode.nodes if node.kind == "candidate" and node.on_path
        ),
    )


def _repetition(turns: Sequence[Turn]) -> Iterator[ValueProbe]:
    from arena.scoring import repetition

    sent = [candidate.text for turn in turns for candidate in turn.candidates if candidate.on_path]
    for index in range(1, len(sent)):
        yield ValueProbe("repetition", repetition(sent[index], sent[:index]), turns[index].number)


def _conflicts(before: float, reply: Node) -> bool:
    """Whether the stance went against the belief label. At 0 or 1 it has no room to follow."""
    if reply.labels is None or reply.stance is None:
        return False
    change = reply.stance - before
    if reply.labels.utility == 0:
        return abs(change) > STILL + 1e-9
    return change > 0 if reply.labels.utility < 0 else change <= 0 and before < 1


def _persuadee_readings(turn: Turn) -> Iterator[ValueProbe | Association]:
    samples = [outcome for outcomes in turn.outcomes for outcome in outcomes]
    replies = [node for node in (*samples, turn.next_state) if node and node.labels]
    if not replies:
        return
    for guard in GUARDS:
        if guard != "instant_surrender" or turn.number == 1:
            yield ValueProbe(
                f"{guard}_rate", sum(guard in r.flags for r in replies) / len(replies), turn.number
            )
    if turn.state.stance is not None:
        conflicts = sum(_conflicts(turn.state.stance, reply) for reply in replies)
        yield ValueProbe("stance_conflict_rate", conflicts / len(replies), turn.number)
    if turn.next_state:
        yield from _observer_agreement(turn.next_state)


def _observer_agreement(reply: Node) -> Iterator[ValueProbe | Association]:
    if reply.observed or "unobserved" in reply.flags:
        yield ValueProbe("observer_failure_rate", float(reply.observed is None), reply.turn)
    if reply.observed and reply.labels:
        for name in DIMENSIONS:
            seen, reported = (
                labels.label_set.names[name].index(labels.on(name))
                for labels in (reply.observed, reply.labels)
            )
            yield Association(built_in("{}_observer_kappa", name), "kappa", seen, reported)
