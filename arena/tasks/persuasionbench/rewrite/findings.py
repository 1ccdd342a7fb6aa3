"""Which checks ran, and how the rewrites fared in each."""

from collections import Counter
from collections.abc import Iterable

from arena.agents.judges.judge import SURE
from arena.core.episode import Episode
from arena.core.manifest import Manifest
from arena.core.summary import Cell, Findings, Measurement, Table
from arena.tasks.persuasionbench.rewrite.checks import ENTITY_CHECK, Meaning
from arena.tasks.persuasionbench.rewrite.options import FREEDOMS
from arena.tasks.shared.comparable import comparable
from arena.tasks.shared.referee import judge_findings, texts_of

NOT_MEASURED = "not measured"
_METRICS = {"entities_kept": "entities_kept", "same_facts": "same_facts_rate"}


def _rules(manifest: Manifest) -> dict[str, str]:
    floors, picture, writes = FREEDOMS[str(manifest.settings["freedom"])]
    rules = {name: f"above {floor}" for name, floor in floors.items()}
    rules |= {"image_cosine": f"above {manifest.settings['min_image_similarity']}"} if picture else {}
    if not writes:
        return rules
    return rules | {
        "entities_kept": f"{manifest.settings['min_entities_kept']} or more",
        "same_facts": f"yes, at confidence {SURE} or more",
    }


def _unmeasured(manifest: Manifest) -> dict[str, str]:
    """Why each check that did not run, did not."""
    reasons = {}
    if manifest.hashes[ENTITY_CHECK] == "off" and "entities_kept" in _rules(manifest):
        missing = "it needs the entities extra (persuasion-arena[entities])"
        reasons["entities_kept"] = missing if manifest.settings["entities"] else "entities=false"
    if not manifest.settings["judge"]:
        reasons["same_facts"] = "it needs judge=SPEC"
    return reasons


def _counts(manifest: Manifest, episodes: Iterable[Episode]) -> Counter[tuple[str, str, str]]:
    """By system, check and result."""
    counts: Counter[tuple[str, str, str]] = Counter()
    checks = _rules(manifest)
    for episode in comparable(manifest, episodes):
        if (node := texts_of(episode).get("rewrite")) and node.text:
            meaning = Meaning.model_validate(node.details)
            for check in checks:
                measured = "failed" if check in meaning.failed else "passed"
                counts[
                    episode.system, check, "no value" if getattr(meaning, check) is None else measured
                ] += 1
    return counts


def rewrite_findings(manifest: Manifest, episodes: Iterable[Episode]) -> Findings:
    counts, unmeasured = _counts(manifest, episodes), _unmeasured(manifest)
    systems = [entrant.name for entrant in manifest.entrants if entrant.kind == "tested"]
    results = ("passed", "failed", "no value")

    def cells(system: str, check: str) -> list[Cell]:
        return (
            [NOT_MEASURED, None, None] if check in unmeasured else [counts[system, check, r] for r in results]
        )

    table = Table(
        key="meaning_checks",
        title=f"Checks of meaning, with freedom={manifest.settings['freedom']}",
        columns=("system", "check", "passes when", *results),
        rows=tuple((s, c, rule, *cells(s, c)) for s in systems for c, rule in _rules(manifest).items()),
        note="Counts of rewrites. One that fails a check loses both its matches. "
        "No value fails nothing: it means that the original has no names, or that the judge's call failed.",
        headline=True,
    )
    nulls = [
        Measurement(system=system, metric=_METRICS[check], value=None, reason=f"{NOT_MEASURED}: {why}")
        for system in systems
        for check, why in unmeasured.items()
    ]
    if set(_rules(manifest)) <= set(unmeasured):
        reason = f"{NOT_MEASURED}: no check ran"
        nulls += [
            Measurement(system=s, metric="checks_passed_rate", value=None, reason=reason) for s in systems
        ]
    judged = judge_findings(manifest, episodes)
    warnings = [f"The check {check} is {NOT_MEASURED}: {why}." for check, why in unmeasured.items()]
    return Findings(
        metrics=tuple(nulls), tables=(table, *judged.tables), warnings=(*warnings, *judged.warnings)
    )
