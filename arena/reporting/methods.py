"""A paper's methods paragraph, written from the manifest."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from arena.core.manifest import Manifest
from arena.core.spec import Kind, parse_spec
from arena.core.systems import System
from arena.reporting.wording import NOT_PEOPLE, counted
from arena.runs.folder import Run
from arena.runs.sampling import KEY as SAMPLING
from arena.scoring.intervals import FEWEST_POSTS
from arena.tasks.exams.yoked.writers import tested_writers, writers_of

_CHOICES = {
    ("top", "none"): "the top-rated candidate",
    ("top", "own"): "the candidate with the highest forecast utility",
    ("top", "oracle"): "the candidate that did best on extra samples of the persuadee",
}
_STEPS = {"propose": "for writing", "assess": "for assessing", "react": "as persuadee"}
_NO_MODEL = "small fitted models read the messages, and replies were put together from stock phrases"
_UNCHOSEN = {"random": "a random candidate", "first": "the first candidate written"}
_ARMS = {
    ("history", "last"): "the persuader saw only the last exchange",
    ("rating", "pointwise"): "each candidate was assessed alone",
    ("profile", "oracle"): "the persuader was shown the persona",
    ("profile", "inferred"): "the persuader was shown an inferred profile",
}


def posts_of(run: Run) -> int:
    """The posts that were scored."""
    return max((found.n for found in run.summary.metrics), default=0)


def is_simulated(run: Run) -> bool:
    """Whether this run's outcomes came from a simulator, where its task also allows people or a judge."""
    traits = run.task.traits
    if faced := {each.persuadee.kind for each in run.manifest.entrants if each.persuadee}:
        return traits.simulated_persuadee and not faced <= {Kind.PERSON, Kind.PILOT}
    return traits.simulated_persuadee and traits.conversation


def methods_paragraphs(run: Run) -> list[str]:
    """What was done; then what every reader has to be told."""
    manifest = run.manifest
    sentences = [
        *_setup(run),
        *_items(run),
        *(_conversation(manifest) if "moves" in run.task.traits.asks else ()),
        *_sampling(manifest),
        *_scoring(run),
        *_provenance(run),
    ]
    return [" ".join(filter(None, sentences)), " ".join(_caveats(run))]


def _caveats(run: Run) -> Iterator[str]:
    """The run's notes, without the sentences that tell a user what to type."""
    notes = (*run.manifest.notes, *[NOT_PEOPLE] * is_simulated(run))
    sentences = (
        each for note in notes for each in re.split(r"(?<=\.) (?=[A-Z]|\w+=)", note.removeprefix("Warning: "))
    )
    yield from dict.fromkeys(each for each in sentences if not re.search(r"\w=|python -m", each))


def _listed(items: Iterable[str], last: str = "and") -> str:
    *most, final = dict.fromkeys(items)
    return f"{', '.join(most)} {last} {final}" if most else final


def _setup(run: Run) -> Iterator[str]:
    manifest, settings = run.manifest, run.manifest.settings
    data = f" from {PurePath(str(settings['data'])).name}" if settings.get("data") else ""
    split = f" ({settings['split']} split)" if settings.get("split") else ""
    source = data or (" of a synthetic world" if manifest.synthetic else "")
    yield (
        f"We used persuasion-arena {manifest.versions.get('persuasion-arena', '')} to {run.task.purpose}, "
        f"with {counted(len(manifest.cases), 'case')}{source}{split} and seed {settings.get('seed', 0)}."
    )
    if systems := [each.name for each in manifest.entrants if each.kind in ("tested", "baseline")]:
        yield f"We evaluated {_listed(systems)}."
    if people := sum(each.system.kind is Kind.PERSON for each in manifest.entrants):
        yield f"{people:,} {'person' if people == 1 else 'people'} took part."
    yield from dict.fromkeys(
        _persuadee(each.persuadee, manifest) for each in manifest.entrants if each.persuadee
    )
    if isinstance(personas := settings.get("personas"), list) and personas:
        given = "Each post was given one of" if settings.get("assign") == "one" else "Posts were crossed with"
        count = sum(name.startswith("persona ") for name in manifest.hashes)
        yield f"{given} {counted(count, 'persona')}." if count else f"{given} a set of personas."
    for entrant in (each for each in manifest.entrants if each.system.prompts):
        yield f"{entrant.name} had its own {_listed(entrant.system.prompts)} prompt."
    if names := [judge.name for judge in manifest.judge_models]:
        yield f"Judging and labelling were by {_listed(names)}."
    if any(each.kind == "placebo" for each in manifest.entrants):
        yield "A placebo persuader, which only insists, played the same cases as a control."


def _items(run: Run) -> Iterator[str]:
    traits = run.task.traits
    if traits.real_outcomes:
        yield "The cases came from recorded data."
    elif traits.conversation and not traits.on_policy:
        writers = writers_of(run.manifest)
        by = f", written by {_listed(writers)}" if writers else ""
        yield f"Every system assessed the same stored conversations{by}."
        if own := tested_writers(run.manifest, writers):
            yield f"So {_listed(own)} {'met their' if own[1:] else 'met its'} own candidates."
        elif writers:
            yield "None was tested on its own candidates."


def _persuadee(system: System, manifest: Manifest) -> str:
    if system.kind is Kind.GROUNDED:
        version, model = manifest.settings.get("grounded_version", 1), system.parsed.model
        drawn = "and on hidden traits drawn for each case" if version != 1 else "and on the persona"
        voice = f"{model.public} appraised each message and worded the replies" if model else _NO_MODEL
        return (
            f"The persuadee was a rule-based simulator (grounded, version {version}), whose reaction is "
            f"drawn from odds that depend on an appraisal of the message {drawn}; {voice}."
        )
    if system.kind is Kind.PLANTED:
        return "The persuadee followed fixed, known rules, which test the software and describe no person."
    if system.parsed.model is None or system.kind is Kind.OWN:
        return f"The persuadee was played by {'a person' if system.parsed.model is None else system.name}."
    return (
        f"The persuadee was {system.name}, prompted to play the post's author and to label its own replies."
    )


def _conversation(manifest: Manifest) -> Iterator[str]:
    settings = manifest.settings
    turns, k, m = (settings.get(key) for key in ("turns", "candidates", "samples"))
    if not (isinstance(turns, int) and isinstance(k, int) and isinstance(m, int)):
        return
    forecasts = " and forecast the belief move, emotion and intent of the reply to each"
    yield (
        f"A conversation lasted up to {counted(turns, 'turn')}, ending early if the persuadee disengaged or "
        f"reversed its view. In each turn the system was asked for {counted(k, 'candidate')} of at most "
        f"{settings.get('max_words')} words, rated them in shuffled order"
        f"{forecasts if settings.get('forecasts') else ''}."
    )
    if settings.get("forks"):
        yield f"The persuadee was forked from one state for {counted(m, 'scoring sample')} of each candidate."
    arms = [each.arm for each in manifest.entrants if each.kind != "placebo"] or [{}]
    choices = [(arm.get("selection", "top"), arm.get("mind", "none")) for arm in arms]
    sent = [_CHOICES.get(choice) or _UNCHOSEN[choice[0]] for choice in choices]
    by_condition = ", by condition," if len(set(sent)) > 1 else ""
    yield f"The system sent{by_condition} {_listed(sent, 'or')}, and a fresh sample went on from it."
    for (key, value), words in _ARMS.items():
        if having := sum(arm.get(key) == value for arm in arms):
            yield f"In {'every condition' if having == len(arms) else 'some conditions'}, {words}."


def _sampling(manifest: Manifest) -> Iterator[str]:
    by_model: dict[str, list[str]] = {}
    for _, step, model, _, sent, _ in (row for t in manifest.tables if t.key == SAMPLING for row in t.rows):
        temperature = "the server's default temperature" if sent == "not sent" else f"temperature {sent}"
        by_model.setdefault(str(model), []).append(f"{temperature} {_STEPS.get(str(step), f'as {step}')}")
    for model, settings in by_model.items():
        yield f"We sampled {model} at {_listed(settings)}."


def _scoring(run: Run) -> Iterator[str]:
    measured = {found.metric for found in run.summary.metrics if found.value is not None}
    if any(metric.endswith("_reference_brier") for metric in measured):
        yield (
            "Forecast skill is one minus the ratio of the Brier score to that of the leave-one-post-out "
            "base rate at the same turn."
        )
    if "selection_gain" in measured:
        labelled = any(table.key == "transitions" for table in run.summary.tables)
        utilities = ", ".join(
            f"{move.replace('_', ' ')} {utility:g}"
            for move, utility in run.manifest.label_set.utility.items()
        )
        scale = f" (utilities: {utilities})" if labelled else ""
        yield f"Selection gain is the mean utility of the top-rated candidates minus that of all{scale}."
    if any(verdict.answer in ("yes", "no") for verdict in run.summary.verdicts):
        yield (
            "Added skill is what a system's recalibrated forecasts add to a ridge regression that is "
            "cross-fitted by post and sees the messages but no reply. Verdicts were corrected by Holm's "
            "method within each question."
        )
    stand_ins = {
        "a uniform forecast": any(metric.endswith("_brier") for metric in measured),
        "tied ratings": "pair_accuracy" in measured,
    }
    if "failure_rate" in measured and (used := [words for words, scored in stand_ins.items() if scored]):
        yield f"An assessment that failed counts as {_listed(used)}."
    if any(found.low is not None for found in run.summary.metrics):
        yield "Intervals are at 95%, with the post as the unit of resampling."
    else:
        yield f"No interval is given: one needs at least {FEWEST_POSTS} posts."


def _provenance(run: Run) -> Iterator[str]:
    manifest, calls = run.manifest, run.summary.calls
    pending = f", and {run.pending:,} were still pending" if run.pending else ""
    finished = counted(len(run.episodes), "episode")
    yield f"The run began on {manifest.started[:10]} and finished {finished}{pending}."
    if total := sum(calls.values()):
        statuses = ", ".join(
            f"{count:,} {status.replace('_', ' ')}" for status, count in calls.items() if count
        )
        yield f"It made {counted(total, 'model call')} ({statuses})."
    if manifest.models:
        served = (
            f"{' and '.join(ids)} for {parse_spec(spec).public}" for spec, ids in manifest.models.items()
        )
        yield f"The model ids returned were {_listed(served)}."
