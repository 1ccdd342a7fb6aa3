"""The stored record of one system on one case. Its flat list of nodes is the conversation graph."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pydantic import Field, JsonValue

from arena.core.conversation import Speaker, Utterance
from arena.core.errors import Status
from arena.core.forecast import Assessment, Forecast
from arena.core.frozen import Frozen
from arena.core.labels import Dimension, Labelled, Labels
from arena.core.persona import Persona
from arena.core.reasons import reason_graph
from arena.core.threads import Post

if TYPE_CHECKING:
    import networkx as nx

ROOT = "s"
Ending = Literal["complete", "reverse", "disengage", "no_candidate", "cut_short"]


class Node(Frozen):
    """A state, a candidate under a state, or an outcome under a candidate.

    An id is a path: ``s`` is the post, ``s/c1`` a candidate, ``s/c1/f0`` a scoring sample of its fork,
    and ``s/c1/s`` the continuing sample, which is the next state.
    """

    id: str
    kind: Literal["state", "candidate", "outcome"]
    turn: int
    """0 for the post. A continuing state has the turn of the message that it answers."""
    speaker: Speaker
    text: str = ""
    status: Status = "ok"
    on_path: bool = False

    position: int | None = None
    """Where the rater saw this candidate, from 0."""
    strategy: str = ""
    assessment: Assessment | None = None
    variants: dict[str, Assessment] = Field(default_factory=dict)
    """Assessed again from the "last" exchange only, in "reversed" order, or replies "masked"."""

    sample: int | None = None
    labels: Labels | None = None
    """The truth that forecasts are scored on. None is missing, never hold."""
    people_labels: dict[Dimension, str] = Field(default_factory=dict)
    """In place of ``labels``, where real people labelled only some dimensions."""
    observed: Labels | None = None
    """A blind observer's labels of a simulated reply, kept apart from the self-report."""
    delta: bool | None = None
    stance: float | None = None
    appraisal: dict[str, JsonValue] = Field(default_factory=dict)
    flags: tuple[str, ...] = ()
    details: dict[str, JsonValue] = Field(default_factory=dict)
    """Whatever else a task records here."""
    odds: Forecast | None = None
    """The exact odds that the labels were drawn from, where the persuadee states them."""
    blind_odds: Forecast | None = None
    """The same for anyone who might have been drawn, from the messages alone."""

    @property
    def parent(self) -> str | None:
        return self.id.rpartition("/")[0] or None

    def label_on(self, dimension: Dimension) -> str | None:
        return self.labels.on(dimension) if self.labels else self.people_labels.get(dimension)


def opening_node(post: Post) -> Node:
    text = f"{post.title}\n\n{post.text}".strip()
    return Node(id=ROOT, kind="state", turn=0, speaker="persuadee", text=text, on_path=True)


class Verdict(Frozen):
    """What one judge made of one node, or of the conversation up to it."""

    judge: str
    model: str
    node: str
    scores: dict[str, float] = Field(default_factory=dict)
    """Empty when the call failed."""
    reason: str = ""
    status: Status = "ok"


class Turn(NamedTuple):
    """A view of one turn's nodes."""

    number: int
    state: Node
    history: tuple[Utterance, ...]
    candidates: tuple[Node, ...]
    outcomes: tuple[tuple[Node, ...], ...]
    """The scoring samples of each candidate."""
    next_state: Node | None


class Episode(Labelled):
    """One system on one case: its nodes, and ``graph()`` for the conversation tree."""

    system: str
    case: str
    post: Post
    persona: Persona | None = None
    """Without its post, which stands above."""
    persuadee: str | None = None
    turns: int = 1
    """The horizon, which an episode may not reach."""
    ending: Ending = "complete"
    nodes: tuple[Node, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    details: dict[str, JsonValue] = Field(default_factory=dict)
    """Whatever else the task needs to measure this episode."""

    def by_turn(self) -> list[Turn]:
        """The turns along the path taken."""
        children: defaultdict[str | None, list[Node]] = defaultdict(list)
        for node in self.nodes:
            children[node.parent].append(node)
        played: list[Turn] = []
        history: tuple[Utterance, ...] = ()
        state = next(iter(children[None]), None)
        while state and (candidates := tuple(children[state.id])):
            outcomes = tuple(tuple(n for n in children[c.id] if n.kind == "outcome") for c in candidates)
            onward = [(c, n) for c in candidates for n in children[c.id] if n.kind == "state"]
            next_state = onward[0][1] if onward else None
            played.append(Turn(candidates[0].turn, state, history, candidates, outcomes, next_state))
            if onward:
                history += tuple(Utterance(speaker=node.speaker, text=node.text) for node in onward[0])
            state = next_state
        return played

    def graph(self) -> "nx.DiGraph[str]":
        """The conversation tree. Attributes are a node's fields, with labels and assessment spread out."""
        import networkx as nx

        about = self.model_dump(mode="json", include={"system", "case", "persuadee", "turns", "ending"})
        graph: nx.DiGraph[str] = nx.DiGraph(**about, post=self.post.id)
        for node in self.nodes:
            graph.add_node(node.id, **_attributes(node))
            if node.parent:
                graph.add_edge(node.parent, node.id, on_path=node.on_path)
        return graph

    def reason_graph(self) -> "nx.DiGraph[str]":
        """The poster's reasons, with an edge from each message to the one that it met, and the outcome."""
        return reason_graph(self)


def _attributes(node: Node) -> dict[str, Any]:
    fields = node.model_dump(mode="json", exclude={"id"}, exclude_none=True)
    known = fields.pop("people_labels")
    assessment = fields.pop("assessment", {})
    if assessment:
        assessment["assessment_status"] = assessment.pop("status")
    return {**fields, **fields.get("labels", known), **assessment}
