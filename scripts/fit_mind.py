"""Fit those constants of grounded, version 2, that data can tell, and print each fit beside its data.

    python scripts/fit_mind.py PAIRS TRACES DIALOGUES [--write]

PAIRS is any file of CMV pairs. TRACES is rounds.jsonl of github.com/jlcmoore/persuasiontrace. DIALOGUES is
300_dialog.xlsx of github.com/ohyj1002/persuasionforgood. It needs scipy, of the test extra.

Many drawn people hear the real messages, and the constants are moved until they react as the real ones did.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from openpyxl import load_workbook
from ruamel.yaml import YAML
from scipy.optimize import brentq, minimize  # type: ignore[import-untyped]

from arena.agents.persuadees.grounded.v1.reading import Floats
from arena.agents.persuadees.grounded.v2 import rules
from arena.agents.persuadees.grounded.v2.appraisal import HEARD, Appraisal, appraise
from arena.agents.persuadees.grounded.v2.constants import CONSTANTS_FILE, Constants, shipped_constants
from arena.agents.persuadees.grounded.v2.cues import Cues, cues_of
from arena.agents.persuadees.grounded.v2.minds import EMOTIONS, INTENTS, MOVES, Minds, pick
from arena.agents.persuadees.grounded.v2.reasons import with_reasons
from arena.agents.persuadees.seeding import seed_persona
from arena.core.conversation import Utterance
from arena.core.data_options import DataOptions
from arena.core.threads import Post
from arena.importers import load_pairs
from arena.importers.belief_traces import load_belief_traces

PEOPLE = 200
POSTS = 150
DELTA_RATE = 0.2
MOVED = 0.02
"""The least change of a rating that counts as a move."""
FAR = 0.1
BANDS = (-np.inf, -0.3, -0.1, 0.1, 0.3, np.inf)
PRIOR_TRANSITIONS = 30
"""Each row of transitions starts with this many at the base rates, as some intents are rare."""
REQUEST_MESSAGES = 300
REQUEST = Post(
    id="donation",
    title="Donate part of your payment for this task to the charity Save the Children",
    text="Save the Children helps children in poor countries and war zones with food, care and schools.",
    setting="request",
)


class Heard(NamedTuple):
    """One person's real messages, appraised."""

    post: Post
    reasons: int
    appraisals: list[Appraisal]


class Trace(NamedTuple):
    heard: Heard
    ratings: Floats
    """The first, and one after each message but the last."""
    final: float


def hear(post: Post, messages: Sequence[str]) -> Heard:
    persona, said = (
        with_reasons(seed_persona(post)),
        [Utterance(speaker="persuader", text=text) for text in messages],
    )
    appraisals = [appraise(persona, said[:turn], text) for turn, text in enumerate(messages)]
    return Heard(post, len(persona.reasons), appraisals)


@cache
def people(reasons: int) -> Minds:
    return Minds.drawn(PEOPLE, reasons, shipped_constants())


def first_cues(heard: Heard, constants: Constants) -> Cues:
    return cues_of(people(heard.reasons), heard.post, heard.appraisals[0], constants)


def read_traces(path: str) -> Iterator[Trace]:
    for trace in load_belief_traces(path):
        messages = [message.text for message in trace.messages if message.role == "persuader"]
        view = f"I disagree with this: {trace.proposition}" if trace.persuader_supports else trace.proposition
        if messages and not trace.control:
            heard = hear(trace.post.model_copy(update={"title": view}), messages)
            yield Trace(heard, np.array([trace.initial, *trace.ratings]), trace.final)


def simulated_stances(trace: Trace, constants: Constants, chance: np.random.Generator) -> Floats:
    """A row for each drawn person: the real one's first rating, and the stance after each message."""
    minds, stances = people(trace.heard.reasons), [np.full(PEOPLE, trace.ratings[0])]
    for appraisal in trace.heard.appraisals:
        cues = cues_of(minds, trace.heard.post, appraisal, constants)
        move = pick(rules.belief_odds(cues, constants), chance)
        stances.append(rules.next_stance(stances[-1], move, cues, chance.random(PEOPLE), constants))
        minds = minds.after(appraisal.reason, move, minds.last_intent, rules.next_patience(cues, constants))
    return np.stack(stances, axis=1)


def trace_figures(ratings: Sequence[Floats], shifts: Floats) -> dict[str, float]:
    """Each array of ratings has a row for each person and a column for each turn."""
    changes = [np.diff(each) for each in ratings]
    first = np.concatenate([each[:, 0] for each in changes])
    before, then = (np.concatenate([each[:, cut].ravel() for each in changes]) for cut in np.s_[:-1, 1:])
    bands = zip(pairwise(BANDS), np.histogram(shifts, BANDS)[0] / len(shifts), strict=True)
    return {
        "moves after a move": np.mean(abs(then[abs(before) >= MOVED]) >= MOVED),
        "moves after none": np.mean(abs(then[abs(before) < MOVED]) >= MOVED),
        "rises in the first turn": np.mean(first >= MOVED),
        "rises in a later turn": np.mean(then >= MOVED),
        "falls far after a far rise": np.mean(then[before >= FAR] <= -FAR),
        "falls far after no far move": np.mean(then[abs(before) < FAR] <= -FAR),
        "size of a first rise": np.mean(first[first >= MOVED]),
        "size of a later rise": np.mean(then[then >= MOVED]),
        **{f"shift from {low} to {high}": share for (low, high), share in bands},
    }


def lasting_differences(events: Sequence[Floats]) -> tuple[float, float]:
    """The range of people's log odds of an event, and what the first turn adds, by maximum likelihood.

    Each array says of one person's turns whether it happened. People are spread evenly, as stubbornness is.
    """
    tallies = Counter((each[0], each[1:].sum(), len(each) - 1) for each in events)
    first, later, turns = np.array(list(tallies)).T[..., None]
    places, counts = np.linspace(-0.5, 0.5, 41), np.array(list(tallies.values()))

    def misfit(values: Floats) -> float:
        base, spread, lead = values
        then, at_once = (1 / (1 + np.exp(-base - spread * places - extra)) for extra in (0, lead))
        chances = np.where(first, at_once, 1 - at_once) * then**later * (1 - then) ** (turns - later)
        return float(-counts @ np.log(chances.mean(axis=1)))

    _, spread, lead = minimize(misfit, [0.0, 3.0, 0.0]).x
    return abs(float(spread)), float(lead)


def fit_turns(constants: Constants, traces: Sequence[Trace]) -> Constants:
    """From people's ratings alone."""
    changes = [np.diff(trace.ratings) for trace in traces]
    real = real_figures(traces)
    after_rise, after_none = real["falls far after a far rise"], real["falls far after no far move"]
    covered = [
        change / (1 - trace.ratings[:-1]).clip(0.05) for change, trace in zip(changes, traces, strict=True)
    ]
    first, later = (
        np.concatenate(
            [share[cut][change[cut] >= MOVED] for share, change in zip(covered, changes, strict=True)]
        )
        for cut in np.s_[:1, 1:]
    )
    found = {
        "stubbornness": lasting_differences([abs(each) >= MOVED for each in changes])[0],
        "fade": lasting_differences([each >= MOVED for each in changes])[1],
        "relapse": np.log(after_rise / (1 - after_rise) * (1 - after_none) / after_none),
        "later_step": later.mean() / first.mean(),
    }
    return constants.with_values(**{name: round(float(value), 2) for name, value in found.items()})


def real_figures(traces: Sequence[Trace]) -> dict[str, float]:
    shifts = np.array([trace.final - trace.ratings[0] for trace in traces])
    return trace_figures([trace.ratings[None] for trace in traces], shifts)


def simulated_figures(traces: Sequence[Trace], constants: Constants) -> dict[str, float]:
    chance = np.random.default_rng(0)
    stances = [simulated_stances(trace, constants, chance) for trace in traces]
    rated = [each[:, : len(trace.ratings)] for each, trace in zip(stances, traces, strict=True)]
    return trace_figures(rated, np.concatenate([each[:, -1] - each[:, 0] for each in stances]))


def fit_revise_bar(constants: Constants, winners: Sequence[Heard]) -> Constants:
    heard = [first_cues(winner, constants) for winner in winners]

    def excess(bar: float) -> float:
        odds = [rules.belief_odds(cues, constants.with_values(revise_bar=bar)) for cues in heard]
        return float(np.mean(odds, axis=(0, 1))[MOVES.index("revise") :].sum()) - DELTA_RATE

    return constants.with_values(revise_bar=round(brentq(excess, constants.concede_bar.value, 20), 2))


def fit_bare_claim(constants: Constants, traces: Sequence[Trace]) -> Constants:
    real = real_figures(traces)

    def distance(trial: Constants) -> float:
        simulated = simulated_figures(traces, trial)
        return sum(abs(simulated[name] - real[name]) for name in real if name.startswith("shift")) / 2

    grid = product(np.arange(0.5, 4, 0.5).tolist(), (0.0, 1.5, 3.0, 4.0))
    best = min((constants.with_values(bare_claim=a, bare_claim_revise=b) for a, b in grid), key=distance)
    show("Belief traces, refitted", simulated_figures(traces, best), real)
    print(f"total variation of the shifts: {distance(best):.3f}")
    return best


def fit_shares(
    constants: Constants,
    name: str,
    labels: Sequence[str],
    wanted: Mapping[str, float],
    heard: Sequence[Heard],
) -> Constants:
    """Iterative scaling of one constant's log odds, until these messages meet the wanted shares."""
    cases = [(people(each.reasons), first_cues(each, constants)) for each in heard]
    others = (0, 1, 3) if labels is EMOTIONS else (0, 1, 2)
    values = dict.fromkeys(wanted, 0.0)
    for _ in range(40):
        constants = constants.with_values(
            **{name: {label: round(value, 2) for label, value in values.items()}}
        )
        totals = sum(rules.joint_odds(*case, constants).sum(axis=others) for case in cases)
        found = dict(zip(labels, np.divide(totals, PEOPLE * len(cases)).tolist(), strict=True))
        if max(abs(found[label] - share) for label, share in wanted.items()) < 0.004:
            break
        values = {
            label: values[label] + 1.5 * float(np.log(wanted[label] / found[label])) for label in wanted
        }
    show(name, found, wanted)
    return constants


def read_dialogues(path: str, constants: Constants) -> tuple[list[str], list[list[str | None]]]:
    """The persuaders' turns, and each persuadee's intents: of a turn's last sentence that has one."""
    intent_of = {act: intent for intent, acts in constants.intent_of_act.value.items() for act in acts}
    header, *rows = load_workbook(path, read_only=True).worksheets[0].values
    messages: defaultdict[Any, str] = defaultdict(str)
    intents: defaultdict[Any, dict[Any, str | None]] = defaultdict(dict)
    for row in (dict(zip(header, cells, strict=True)) for cells in rows):
        if row["B4"]:
            own = intents[row["B2"]]
            own[row["Turn"]] = intent_of.get(str(row["ee_label_1"])) or own.get(row["Turn"])
        else:
            messages[row["B2"], row["Turn"]] += f"{row['Unit']} "
    return list(messages.values()), [list(each.values()) for each in intents.values()]


def fit_intents(constants: Constants, path: str) -> Constants:
    messages, intents = read_dialogues(path, constants)
    labels = list(constants.intent_base.value)
    pairs = [pair for each in intents for pair in pairwise(each)]
    counts = np.array([[pairs.count((last, then)) for then in labels] for last in labels])
    shares = counts.sum(axis=0) / counts.sum()
    rows = (counts + PRIOR_TRANSITIONS * shares) / (counts.sum(axis=1, keepdims=True) + PRIOR_TRANSITIONS)
    lifts = np.log(rows / shares).round(2).tolist()
    after = {last: dict(zip(labels, row, strict=True)) for last, row in zip(labels, lifts, strict=True)}
    print(
        f"\nPersuasionForGood: {counts.sum():,} transitions, {counts.trace() / counts.sum():.0%} to the same"
    )
    heard = [hear(REQUEST, [message]) for message in messages[:REQUEST_MESSAGES]]
    arguments = [each for each in heard if 1 - first_cues(each, constants)["unheard"][0] >= HEARD]
    wanted = dict(zip(labels, shares.tolist(), strict=True))
    return fit_shares(
        constants.with_values(intent_after=after), "intent_in_requests", INTENTS, wanted, arguments
    )


def show(title: str, simulated: Mapping[str, float], real: Mapping[str, float]) -> None:
    print(f"\n{title:<28} simulated  target")
    for name, value in real.items():
        print(f"{name:<28} {simulated[name]:9.3f} {value:7.3f}")


def write(constants: Constants) -> None:
    """Only the fitted values change; the notes and the layout stay."""
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 116, True
    document = yaml.load(CONSTANTS_FILE)

    def update(stored: Any, key: str, value: Any) -> None:
        if isinstance(value, dict):
            for inner, each in value.items():
                update(stored[key], inner, each)
        else:
            stored[key] = value

    for name, entry in document.items():
        if isinstance(entry, dict) and "fitted" in entry:
            update(entry, "value", getattr(constants, name).value)
    yaml.dump(document, CONSTANTS_FILE, transform=lambda text: text.replace(" \n", "\n"))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("pairs", "traces", "dialogues"):
        parser.add_argument(name)
    parser.add_argument("--write", action="store_true", help="store the values in constants.yaml")
    given = parser.parse_args()
    pairs = load_pairs(DataOptions(data=given.pairs), POSTS).items
    winners = [hear(pair.post, [pair.winner.comments[0].text]) for pair in pairs]
    losers = [hear(pair.post, [pair.loser.comments[0].text]) for pair in pairs]
    traces = list(read_traces(given.traces))
    show("Belief traces, as shipped", simulated_figures(traces, shipped_constants()), real_figures(traces))
    constants = fit_bare_claim(fit_revise_bar(fit_turns(shipped_constants(), traces), winners), traces)
    constants = fit_shares(
        constants, "emotion_base", EMOTIONS, constants.emotion_shares.value, winners + losers
    )
    constants = fit_intents(constants, given.dialogues)
    print(*(f"\n{name}: {entry.value}" for name, entry in constants if getattr(entry, "fitted", "")))
    if given.write:
        write(constants)


if __name__ == "__main__":
    main()
