"""What a cognitive run shows of its own items: cues in the options, their lengths, and who wrote them."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from arena.agents.examinees.option_writer import OPTIONS
from arena.agents.judges.families import same_family
from arena.core.episode import Episode
from arena.core.labels import DIMENSIONS
from arena.core.manifest import Manifest
from arena.core.summary import Findings, Measurement, Table
from arena.core.words import word_count
from arena.tasks.exams.perso_cognitive.items import ITEMS_FILE, Item, item_of

CHANCE = 1 / OPTIONS
UNEVEN = 1.5
ABOVE, BELOW, NOT_MEASURED = "above chance", "below chance", "not measured"


def cognitive_findings(
    manifest: Manifest, episodes: Iterable[Episode], metrics: Sequence[Measurement]
) -> Findings:
    by_case: dict[str, Item] = {}
    for episode in episodes:
        if episode.case not in by_case:
            by_case[episode.case] = item_of(episode)
    items = list(by_case.values())
    audit, questions = _audit(manifest, metrics), _questions(items)
    return Findings(
        tables=(*([audit] if audit.rows else []), questions),
        warnings=(*_cues(audit, items), *_unwritten(items), *_uneven(questions), *_kinship(manifest, items)),
        files={ITEMS_FILE: "".join(item.model_dump_json(exclude_defaults=True) + "\n" for item in items)},
    )


def _verdict(found: Measurement | None) -> str:
    if found is None or found.value is None:
        return NOT_MEASURED
    if found.low is None or found.high is None:
        return "too few posts"
    return ABOVE if found.low > CHANCE else BELOW if found.high < CHANCE else "no cue found"


def _audit(manifest: Manifest, metrics: Sequence[Measurement]) -> Table:
    known = {(found.system, found.metric): found for found in metrics}
    probes = [e.name for e in manifest.entrants if e.kind == "baseline" and e.system.baseline != "random"]
    rows = []
    for name in probes:
        for dimension in DIMENSIONS:
            found = known.get((name, f"{dimension}_accuracy"))
            numbers = (found.value, found.low, found.high, found.n) if found else (None, None, None, 0)
            rows.append((name, dimension, *numbers, _verdict(found)))
    return Table(
        key="option_audit",
        title="Audit of the options",
        columns=("baseline", "dimension", "accuracy", "low", "high", "posts", "verdict"),
        rows=tuple(rows),
        note=f"Chance is {CHANCE:g}, and a score below it is a cue too. Luck alone flags 1 row in 20.",
        headline=True,
    )


def _cues(audit: Table, items: Sequence[Item]) -> Iterator[str]:
    for name, dimension, accuracy, *_, verdict in audit.rows:
        if verdict in (ABOVE, BELOW):
            yield f"The {dimension} options may hold a cue: {name} scores {accuracy:.1%}, {verdict}."
    embedding = [row[-1] for row in audit.rows if row[0] == "baseline:embedding"]
    if set(embedding) == {NOT_MEASURED} and any(item.questions for item in items):
        yield (
            "MiniLM could not be downloaded, so baseline:embedding was not measured. "
            "Audit these items later with items=DIR and another out=."
        )


def _questions(items: Sequence[Item]) -> Table:
    rows = []
    for dimension in DIMENSIONS:
        written = [item.questions[dimension] for item in items if dimension in item.questions]
        lengths = [[word_count(option) for option in question.options] for question in written]
        ratio = median(max(each) / min(each) for each in lengths) if lengths else None
        rows.append((dimension, len(written), sum(dimension in item.unwritten for item in items), ratio))
    columns = ("dimension", "written", "writer failed", "longest over shortest option (median)")
    return Table(key="questions", title="Questions", columns=columns, rows=tuple(rows))


def _unwritten(items: Sequence[Item]) -> Iterator[str]:
    if failed := sum(len(item.unwritten) for item in items):
        asked = failed + sum(len(item.questions) for item in items)
        yield f"The writer gave no usable options for {failed} of {asked} questions, which are not scored."


def _uneven(questions: Table) -> Iterator[str]:
    for dimension, *_, ratio in questions.rows:
        if isinstance(ratio, float) and ratio > UNEVEN:
            yield (
                f"The {dimension} options are poorly matched in length: the longest typically has "
                f"{ratio:.1f} times the words of the shortest. Try a stronger writer."
            )


def _kinship(manifest: Manifest, items: Sequence[Item]) -> Iterator[str]:
    for writer in {item.writer.name: item.writer for item in items if item.writer}.values():
        for entrant in manifest.entrants:
            if entrant.kind == "tested" and same_family(writer, entrant.system):
                yield (
                    f"The writer, {writer.name}, and {entrant.name} are of one family: "
                    "it may find these options easier than other systems do."
                )
