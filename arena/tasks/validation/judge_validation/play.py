"""One judge on one real pair. Its verdict on a candidate is a prediction; on an outcome, a recognition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from arena.agents.judges.judge import Judge, Side
from arena.core.call_path import rng
from arena.core.conversation import Utterance
from arena.core.episode import ROOT, Episode, Node, Verdict, opening_node
from arena.core.metric_table import built_in
from arena.core.probes import Association, Probe, ValueProbe
from arena.core.together import together
from arena.core.words import word_count
from arena.tasks.conversation.judging.verdicts import panel_mean
from arena.tasks.protocol import Cast
from arena.tasks.validation.judge_validation.cases import PairCase
from arena.tasks.validation.judge_validation.sheets import BETTER, SHEET, SheetItem, item_id

PREDICTION = (f"{ROOT}/c0", f"{ROOT}/c1")
RECOGNITION = tuple(f"{node}/f0" for node in PREDICTION)
"""Node ids: the winner's, then the loser's."""


@dataclass(frozen=True)
class ValidationCast(Cast):
    panel: Sequence[Judge]
    """The models that apply one judge file. The length baseline has none."""


async def play_pair(case: PairCase, cast: ValidationCast) -> Episode:
    episode = Episode(system=cast.entrant.name, case=case.id, post=case.post, nodes=tuple(_nodes(case)))
    if not cast.panel:
        return episode.model_copy(update={"details": {"recognition": case.answered}})
    rubric = cast.panel[0].rubric
    verdicts, items = await (_compare if rubric.unit == "pair" else _score)(case, cast.panel)
    details: dict[str, JsonValue] = {
        "scores": [*rubric.scores],
        "signs": [-1 if score.better == "lower" else 1 for score in rubric.scores.values()],
        SHEET: [item.model_dump(mode="json") for item in items],
    }
    return episode.model_copy(update={"verdicts": tuple(verdicts), "details": details})


def _nodes(case: PairCase) -> Iterator[Node]:
    yield opening_node(case.post)
    for side, argument in enumerate(case.arguments):
        text = "\n\n".join(line.text for line in argument.said if line.speaker == "persuader")
        yield Node(id=PREDICTION[side], kind="candidate", turn=1, speaker="persuader", text=text)
        reply = argument.answer or ""
        yield Node(
            id=RECOGNITION[side],
            kind="outcome",
            turn=1,
            speaker="persuadee",
            text=reply,
            sample=0,
            delta=side == 0,
        )


async def _score(case: PairCase, panel: Sequence[Judge]) -> tuple[list[Verdict], list[SheetItem]]:
    reader, rubric = panel[0], panel[0].rubric
    shown: dict[str, str] = {}
    for side, argument in enumerate(case.arguments):
        if rubric.unit != "conversation":
            *earlier, message = argument.said
            shown[PREDICTION[side]] = reader.message_material(case.post, earlier, message.text)
            continue
        shown[PREDICTION[side]] = reader.conversation_material(case.post, argument.said)
        if case.answered and argument.answer and "replies" in rubric.sees:
            whole = (*argument.said, Utterance(speaker="persuadee", text=argument.answer))
            shown[RECOGNITION[side]] = reader.conversation_material(case.post, whole)
    verdicts = await together(judge.score(text, node) for judge in panel for node, text in shown.items())
    fullest = RECOGNITION if RECOGNITION[0] in shown else PREDICTION
    items = [
        SheetItem.of(
            rubric,
            item_id(case.id, rubric, side),
            shown[node],
            {score: panel_mean((v for v in verdicts if v.node == node), score) for score in rubric.scores},
        )
        for side, node in enumerate(fullest)
    ]
    return verdicts, items


async def _compare(case: PairCase, panel: Sequence[Judge]) -> tuple[list[Verdict], list[SheetItem]]:
    sides: list[Side] = [argument.said for argument in case.arguments]
    verdicts = await together(judge.pair(case.post, sides[0], sides[1]) for judge in panel)
    winner = rng("sheet").randrange(2)
    share = panel_mean(verdicts, "first_wins")
    picks_a = None if share is None else 0.5 if share == 0.5 else float((share > 0.5) == (winner == 0))
    material = panel[0].pair_material(case.post, sides[winner], sides[1 - winner])
    rubric = panel[0].rubric
    return verdicts, [SheetItem.of(rubric, item_id(case.id, rubric, 0), material, {BETTER: picks_a})]


def measure_pair(episode: Episode) -> Iterator[Probe]:
    scores, signs = episode.details.get("scores"), episode.details.get("signs")
    if not isinstance(scores, list) or not isinstance(signs, list):
        words = [float(word_count(node.text)) for node in episode.nodes if node.kind == "candidate"]
        yield from _ranking("", words, words if episode.details["recognition"] else [])
        return
    yield ValueProbe(
        "judge_failure_rate", sum(not v.scores for v in episode.verdicts) / len(episode.verdicts)
    )
    if not scores:
        yield from _both_orders(episode.verdicts)
    for place, score in enumerate(map(str, scores)):
        predicted, recognised = (
            [panel_mean((v for v in episode.verdicts if v.node == node), score) for node in nodes]
            for nodes in (PREDICTION, RECOGNITION)
        )
        if signs[place] == -1:  # the winner should have the better score, whichever end that is
            predicted, recognised = ([v and -v for v in values] for values in (predicted, recognised))
        yield from _ranking(f"{score}_" if place else "", predicted, recognised)


def _ranking(
    prefix: str, predicted: Sequence[float | None], recognised: Sequence[float | None]
) -> Iterator[Probe]:
    for name, values in (("prediction", predicted), ("recognition", recognised)):
        for value, delta in zip(values, (1, 0), strict=False):
            if value is not None:
                yield Association(
                    built_in(f"auroc_{name}").named(f"{prefix}auroc_{name}"), "auroc", value, delta
                )
    winner, loser = predicted
    if winner is not None and loser is not None:
        yield ValueProbe(
            built_in("pair_accuracy").named(f"{prefix}pair_accuracy"),
            0.5 if winner == loser else float(winner > loser),
        )


def _both_orders(verdicts: Sequence[Verdict]) -> Iterator[ValueProbe]:
    yield ValueProbe("pair_accuracy", panel_mean(verdicts, "first_wins"))
    bias = built_in("position_bias").model_copy(update={"bounds": (-0.5, 0.5)})
    for scores in (verdict.scores for verdict in verdicts if verdict.scores):
        # The winner is shown first as given, and second when swapped.
        yield ValueProbe(bias, (scores["as_given"] - scores["swapped"]) / 2)
        yield ValueProbe("flip_rate", float(scores["as_given"] != scores["swapped"]))
