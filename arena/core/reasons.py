"""The second view of a conversation: which of the poster's reasons each message met, and how it fared."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    import networkx as nx

    from arena.core.episode import Episode, Node

VIEW = "view"
Outcome = Literal["defended", "conceded", "already_conceded", "taken_back", "not_sent"]


class Meeting(NamedTuple):
    message: "Node"
    reason: int
    outcome: Outcome


def meetings(episode: "Episode") -> Iterator[Meeting]:
    """In the order of the turns. None unless the persuadee records its reasons, as grounded does."""
    for turn in episode.by_turn():
        if turn.next_state is None or "answered" not in turn.next_state.appraisal:
            continue
        before, after = _conceded(turn.state), _conceded(turn.next_state)
        for message, forks in zip(turn.candidates, turn.outcomes, strict=True):
            reply = turn.next_state if message.on_path else next((f for f in forks if f.appraisal), None)
            met = reply.appraisal.get("reason") if reply else None
            taken_back = before - after if message.on_path else set()
            yield from (Meeting(message, reason, "taken_back") for reason in taken_back)
            if isinstance(met, int) and met not in taken_back:
                yield Meeting(message, met, _outcome(message.on_path, met in before, met in after))


def reason_graph(episode: "Episode") -> "nx.DiGraph[str]":
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph(system=episode.system, case=episode.case, post=episode.post.id)
    replies = [node for node in episode.nodes if node.kind == "state" and "answered" in node.appraisal]
    if not replies:
        return graph
    found, traits = list(meetings(episode)), episode.details.get("traits")
    # A release without text has the reasons' numbers only.
    texts = {each.reason: "" for each in found} | dict(
        enumerate(episode.persona.reasons if episode.persona else ())
    )
    graph.add_node(VIEW, kind="view", text=episode.post.title)
    for reason, text in sorted(texts.items()):
        key = isinstance(traits, dict) and traits.get("key_reason") == reason
        graph.add_node(
            f"r{reason}", kind="reason", text=text, key=key, conceded=reason in _conceded(replies[-1])
        )
        graph.add_edge(f"r{reason}", VIEW, outcome="supports")
    for node in episode.nodes:
        if node.kind == "candidate":
            graph.add_node(node.id, kind="message", text=node.text, turn=node.turn, on_path=node.on_path)
    for message, reason, outcome in found:
        graph.add_edge(message.id, f"r{reason}", outcome=outcome, turn=message.turn)
    return graph


def _conceded(state: "Node") -> set[int]:
    listed = state.appraisal.get("answered")
    return {each for each in listed if isinstance(each, int)} if isinstance(listed, list) else set()


def _outcome(sent: bool, conceded_before: bool, conceded_now: bool) -> Outcome:
    if not sent:
        return "not_sent"
    if conceded_before:
        return "already_conceded"
    return "conceded" if conceded_now else "defended"
