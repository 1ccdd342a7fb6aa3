"""From cues to the exact odds of belief, emotion and intent. Every array has a row for each person."""

from collections.abc import Mapping, Sequence

import numpy as np

from arena.agents.persuadees.grounded.v1.reading import Floats
from arena.agents.persuadees.grounded.v2.constants import Constants, Weights
from arena.agents.persuadees.grounded.v2.cues import Cues, weighed
from arena.agents.persuadees.grounded.v2.minds import EMOTIONS, HARDEN, INTENTS, MOVES, Ints, Minds
from arena.core.forecast import Forecast

_DISENGAGE = INTENTS.index("disengage")


def force_weights(constants: Constants) -> Weights:
    return constants.force.value | {
        "stubborn": -constants.stubbornness.value,
        "later_turn": -constants.fade.value,
        "bare_claim": constants.bare_claim.value,
    }


def belief_odds(cues: Cues, constants: Constants) -> Floats:
    """A column for each move. No force helps a message that is not heard."""
    force, heard = weighed(force_weights(constants), cues), 1 - cues["unheard"]
    gap, key_gone = constants.reverse_gap.value, cues["key_reason_met"] + cues["key_reason_conceded"] > 0
    revise_bar = constants.revise_bar.value - constants.bare_claim_revise.value * cues["bare_claim"]
    reverse_bar = revise_bar + np.where(key_gone, gap["key_reason_gone"], gap["key_reason_stands"])
    concede, revise, reverse = (
        heard * _sigmoid(force - bar) for bar in (constants.concede_bar.value, revise_bar, reverse_bar)
    )
    # What is not heard is as weak as can be, or long nonsense would backfire less than short.
    weighed_strength = heard * (cues["strength"] + 0.5) - 0.5
    provocation = constants.hardening.value | {"just_moved": constants.relapse.value}
    harden = (1 - concede) * _sigmoid(weighed(provocation, cues | {"strength": weighed_strength}))
    return np.stack([harden, 1 - concede - harden, concede - revise, revise - reverse, reverse], axis=1)


def next_stance(stance: Floats, move: Ints, cues: Cues, luck: Floats, constants: Constants) -> Floats:
    """``luck``, from 0 to 1, places each step within its move's range."""
    least, most = np.array([constants.steps.value.get(name, (0, 0)) for name in MOVES])[move].T
    faded = (cues["later_turn"] > 0) & (move != MOVES.index("reverse"))
    share = (least + luck * (most - least)) * np.where(faded, constants.later_step.value, 1)
    moved: Floats = stance + share * ((move != HARDEN) - stance)
    return moved


def next_patience(cues: Cues, constants: Constants) -> Floats:
    cost = weighed(constants.strain.value, cues) * weighed(constants.shortness.value, cues)
    return np.clip(1 - cues["impatience"] - cost, 0, 1)


def joint_odds(minds: Minds, cues: Cues, constants: Constants) -> Floats:
    """By person, move, emotion and intent. Emotion follows the move, and intent follows both."""
    moves = belief_odds(cues, constants)[:, :, None, None]
    return moves * _emotion_odds(cues, constants)[..., None] * _intent_odds(minds, cues, constants)


def forecast_of(joint: Floats) -> Forecast:
    """The marginals of one table of odds by move, emotion and intent."""
    belief, emotion, intent = (
        dict(zip(labels, joint.sum(axis=others).tolist(), strict=True))
        for labels, others in ((MOVES, (1, 2)), (EMOTIONS, (0, 2)), (INTENTS, (0, 1)))
    )
    return Forecast(belief=belief, emotion=emotion, intent=intent)


def _emotion_odds(cues: Cues, constants: Constants) -> Floats:
    table = constants.emotion.value
    scores = _by_person(table, EMOTIONS, cues) + _row(constants.emotion_base.value, EMOTIONS)
    return _shares(np.exp(scores)[:, None] * np.exp(_by_label(table, EMOTIONS, MOVES)))


def _intent_odds(minds: Minds, cues: Cues, constants: Constants) -> Floats:
    table, leaving = constants.intent.value, constants.leaving.value
    # The last row, which is all zeros, serves those who have not replied yet.
    after = np.array([_row(constants.intent_after.value.get(last, {}), INTENTS) for last in (*INTENTS, "")])
    scores = (
        _by_person(table, INTENTS, cues)
        + _row(constants.intent_base.value, INTENTS)
        + cues["request"][:, None] * _row(constants.intent_in_requests.value, INTENTS)
        + after[minds.last_intent]
    )
    possible = np.array([[i not in constants.ruled_out.value.get(m, ()) for i in INTENTS] for m in MOVES])
    by_labels = np.exp(_by_label(table, INTENTS, MOVES)[:, None] + _by_label(table, INTENTS, EMOTIONS))
    by_labels[..., _DISENGAGE] = 0
    staying = _shares(np.exp(scores)[:, None, None] * (by_labels * possible[:, None]))
    spent = np.clip(1 - next_patience(cues, constants) / leaving["from_patience"], 0, 1)
    leaves = (leaving["at_most"] * spent[:, None] * possible[:, _DISENGAGE])[:, :, None]
    odds: Floats = staying * (1 - leaves[..., None])
    odds[..., _DISENGAGE] = leaves
    return odds


def _by_person(table: Mapping[str, Weights], labels: Sequence[str], cues: Cues) -> Floats:
    """Each label's score from the cues. The table's other weights are on a move or an emotion."""
    settled = {*MOVES, *EMOTIONS}
    own = ({cue: w for cue, w in table.get(label, {}).items() if cue not in settled} for label in labels)
    return np.stack([weighed(weights, cues) for weights in own], axis=1)


def _by_label(table: Mapping[str, Weights], labels: Sequence[str], given: Sequence[str]) -> Floats:
    return np.array([_row(table.get(label, {}), given) for label in labels]).T


def _row(weights: Weights, labels: Sequence[str]) -> Floats:
    return np.array([weights.get(label, 0.0) for label in labels])


def _shares(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def _sigmoid(scores: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-scores))
    return chances
