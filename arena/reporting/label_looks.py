"""How a run's labels are drawn. A belief move's look follows from its utility, never from its name."""

from collections import Counter

from arena.core.labels import Dimension, LabelSet
from arena.reporting.palette import hue

# As with belief: warm for what goes against the persuader, grey for no change, cool for what goes with it.
_BUILT_IN_COLOURS: dict[Dimension, tuple[str, ...]] = {
    "emotion": ("s5", "s1", "s3", "s0", "s2", "hold"),
    "intent": ("s3", "s5", "s1", "s2", "hold", "s0"),
}


def tones(labels: LabelSet) -> dict[str, str]:
    """For each belief move, the built-in one whose colour and sign it takes."""
    deltas = labels.delta_moves

    def tone(move: str, utility: float) -> str:
        if move in deltas:
            return "reverse" if len(deltas) > 1 and move == deltas[-1] else "revise"
        return "harden" if utility < 0 else "concede_point" if utility > 0 else "hold"

    return {move: tone(move, utility) for move, utility in labels.utility.items()}


def colours(labels: LabelSet) -> dict[str, dict[str, str]]:
    """By dimension and label."""
    found: dict[str, dict[str, str]] = {"belief": tones(labels)}
    for dimension, usual in _BUILT_IN_COLOURS.items():
        names = labels.names[dimension]
        own = map(hue, range(len(names))) if dimension in labels.own else usual
        found[dimension] = dict(zip(names, own, strict=True))
    return found


def for_explorer(labels: LabelSet) -> dict[str, object]:
    """Moves that share a tone are told apart by their place on the scale, which stands in for the sign."""
    toned = tones(labels)
    sharing = Counter(toned.values())
    moves = [
        {
            "name": move,
            "shape": tone,
            "number": place if sharing[tone] > 1 else None,
            "utility": labels.utility[move],
            "delta": move in labels.delta_moves,
        }
        for place, (move, tone) in enumerate(toned.items(), 1)
    ]
    return {"labels": labels.names, "moves": moves, "own_labels": list(labels.own)}
