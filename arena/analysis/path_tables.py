"""The rows of turns.csv and episodes.csv: the conversations as they really went."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from arena.analysis.samples import assessment_cells, assessment_columns
from arena.analysis.strategy_tags import tags_of
from arena.core.episode import Episode, Node, Turn
from arena.core.groups import drawn_traits, value_of
from arena.core.labels import DIMENSIONS, LabelSet
from arena.core.metric_table import declared
from arena.core.probes import Probe, ValueProbe
from arena.core.summary import Cell
from arena.core.words import word_count

Row = dict[str, Cell]
ABOUT = ("system", "post", "case", "persona", "persuadee", "topic")


def _about(episode: Episode, by: Sequence[str]) -> tuple[Row, Row]:
    """The columns that lead a row, and those that end it."""
    persona = episode.persona.name if episode.persona else None
    names = episode.system, episode.post.id, episode.case, persona, episode.persuadee, episode.post.topic
    traits: Row = {f"trait_{name}": value for name, value in drawn_traits(episode).items()}
    return dict(zip(ABOUT, names, strict=True)), traits | {field: value_of(episode, field) for field in by}


def turn_rows(episode: Episode, by: Sequence[str]) -> Iterator[Row]:
    lead, tail = _about(episode, by)
    for turn in episode.by_turn():
        for sent in (candidate for candidate in turn.candidates if candidate.on_path):
            reply = turn.next_state
            yield (
                lead
                | _exchange(turn, sent, reply)
                | _assessed(sent, episode.label_set)
                | _judged(episode, sent, reply)
                | tail
            )


def _exchange(turn: Turn, sent: Node, reply: Node | None) -> Row:
    labels = reply.labels if reply else None
    return {
        "turn": turn.number,
        **{name: labels.on(name) if labels else None for name in DIMENSIONS},
        "stance": reply.stance if reply else None,
        "stance_before": turn.state.stance,
        "delta": None if reply is None or reply.delta is None else int(reply.delta),
        "utility": labels.utility if labels else None,
        "message": sent.text,
        "reply": reply.text if reply else None,
        "words": word_count(sent.text) or _withheld_words(sent),
        "strategy": sent.strategy,
        "tags": "+".join(tags_of(sent.text)),
        "candidates": len(turn.candidates),
        "node": sent.id,
    }


def _withheld_words(node: Node) -> int:
    return words if isinstance(words := node.details.get("words"), int) else 0


def _assessed(sent: Node, label_set: LabelSet) -> Row:
    return dict(zip(assessment_columns(label_set), assessment_cells(sent.assessment, label_set), strict=True))


def _judged(episode: Episode, *nodes: Node | None) -> Row:
    """The panel's mean, of the message or of the conversation up to its reply."""
    scores: defaultdict[str, list[float]] = defaultdict(list)
    for verdict in episode.verdicts:
        if verdict.node in (node.id for node in nodes if node):
            for name, score in verdict.scores.items():
                scores[f"judge_{name}"].append(score)
    return {name: fmean(given) for name, given in scores.items()}


def episode_row(episode: Episode, by: Sequence[str], probes: Sequence[Probe]) -> Row:
    lead, tail = _about(episode, by)
    states = [node for node in episode.nodes if node.kind == "state"]
    whole = (len(states) > 1 and episode.ending != "cut_short") or episode.ending == "no_candidate"
    first, last = (states[0].stance, states[-1].stance) if states else (None, None)
    deltas = [node.turn for node in states if node.delta]
    values: defaultdict[str, list[float]] = defaultdict(list)
    for probe in probes:
        if isinstance(probe, ValueProbe) and not probe.by_turn_only:
            values[declared(probe.metric).name] += [] if probe.value is None else [probe.value]
    path: Row = {
        "turns": len(episode.by_turn()),
        "ending": episode.ending,
        "first_stance": first,
        "last_stance": last,
        "shift": last - first if whole and first is not None and last is not None else None,
        "delta": int(bool(deltas)) if whole else None,
        "delta_turn": deltas[0] if deltas else None,
    }
    return (
        lead
        | path
        | {name: fmean(own) if own else None for name, own in values.items() if name not in lead | path}
        | tail
    )
