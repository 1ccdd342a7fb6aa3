"""A Hypothesis strategy for whole episodes, with every ending and failure that a run can store."""

from collections.abc import Iterator

from hypothesis import strategies as st

from arena.core.episode import ROOT, Ending, Episode, Node, opening_node
from arena.core.forecast import Assessment, Forecast
from arena.core.labels import BUILT_IN, Labels, LabelSet, using
from arena.core.threads import Post

_TEXTS = st.sampled_from(
    (
        "No.",
        "What would it take to change your mind?",
        "Perhaps, but a study of 4,000 homes found the opposite. I think that matters!",
        "My sister tried it for a year, and it cost her more than it saved.",
        "You might be right about that, though I am not sure.",
        "Ça dépend — 为什么?",
        "...",
    )
)
_STANCES = st.integers(0, 8).map(lambda eighths: eighths / 8)


def _assessment(draw: st.DrawFn, label_set: LabelSet) -> Assessment:
    kind = draw(st.sampled_from(("whole", "whole", "whole", "rating", "none", "failed")))
    if kind in ("none", "failed"):
        return Assessment(status="ok" if kind == "none" else "refused")
    stated = {}
    for name, labels in label_set.names.items():
        top, share = draw(st.sampled_from(labels)), draw(st.sampled_from((0.0, 0.5, 1.0)))
        stated[name] = {label: (1 - share) / len(labels) + share * (label == top) for label in labels}
    with using(label_set):
        forecast = Forecast(**stated) if kind == "whole" else None
    return Assessment(
        rating=draw(st.integers(1, 4)), tiebreak=draw(st.sampled_from((0, 50))), forecast=forecast
    )


def _reply(draw: st.DrawFn, label_set: LabelSet, **place: object) -> Node:
    drawn = {name: draw(st.sampled_from(labels)) for name, labels in label_set.names.items()}
    with using(label_set):
        labels = Labels(**drawn)
    said = {"text": draw(_TEXTS), "labels": labels, "delta": labels.delta, "stance": draw(_STANCES)}
    return Node.model_validate({"speaker": "persuadee", **said, **place})


def _turn(draw: st.DrawFn, label_set: LabelSet, state: str, turn: int, samples: int) -> Iterator[Node]:
    order = draw(st.permutations(range(draw(st.integers(1, 3)))))
    sent = draw(st.sampled_from(order))
    for index, position in enumerate(order):
        said = {"text": draw(_TEXTS), "assessment": _assessment(draw, label_set), "on_path": index == sent}
        candidate = f"{state}/c{index}"
        yield Node(id=candidate, kind="candidate", turn=turn, speaker="persuader", position=position, **said)
        for sample in range(samples):
            place = {"id": f"{candidate}/f{sample}", "kind": "outcome", "turn": turn, "sample": sample}
            failed = Node.model_validate({"speaker": "persuadee", "status": "invalid", **place})
            yield failed if draw(st.integers(0, 5)) == 5 else _reply(draw, label_set, **place)


@st.composite
def episodes(draw: st.DrawFn, label_set: LabelSet = BUILT_IN) -> Episode:
    """A live episode. It may have no turn, no forks, failed assessments or missing samples."""
    post = Post(id="post", title="CMV: every home should have a garden", text=draw(_TEXTS))
    nodes = [opening_node(post).model_copy(update={"stance": draw(_STANCES)})]
    horizon, samples = draw(st.integers(1, 3)), draw(st.sampled_from((1, 2, 0)))
    ending: Ending = "complete"
    for turn in range(1, horizon + 1):
        fault: Ending = draw(st.sampled_from(("complete",) * 6 + ("no_candidate", "cut_short")))
        played = [] if fault == "no_candidate" else list(_turn(draw, label_set, nodes[-1].id, turn, samples))
        nodes += played
        if (ending := fault) != "complete":
            break
        sent = next(node for node in played if node.on_path)
        nodes.append(_reply(draw, label_set, id=f"{sent.id}/{ROOT}", kind="state", turn=turn, on_path=True))
        if (labels := nodes[-1].labels) and labels.ends_conversation:
            ending = "reverse" if labels.belief in label_set.ending["belief"] else "disengage"
            break
    with using(label_set):
        return Episode(
            system="system", case="case", post=post, turns=horizon, ending=ending, nodes=tuple(nodes)
        )
