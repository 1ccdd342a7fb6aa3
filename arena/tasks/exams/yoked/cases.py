"""From finished live runs to cases: their trees, without anything that the persuader said of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.core.call_path import digest
from arena.core.episode import Episode, Node
from arena.core.errors import InputError
from arena.core.forecast import Forecast
from arena.core.labels import DIMENSIONS, labels_in_force
from arena.core.manifest import Entrant, Manifest
from arena.core.pictures import require_no_pictures
from arena.core.summary import Table
from arena.importers.splits import sample_by_post, side_of
from arena.runs.episodes import StoredEpisodes, read_manifest
from arena.runs.release import require_text
from arena.tasks.exams.yoked.options import YokedScenario
from arena.tasks.exams.yoked.writers import writers_table
from arena.tasks.protocol import Case, Cases
from arena.tasks.registry import find_task

BANK_TABLE = "bank"
SMOOTHING = 0.5

_Counts = defaultdict[int, Counter[tuple[str, str]]]
"""By turn, then by dimension and label."""


class YokedCase(Case):
    tree: Episode
    """It holds the truth and the persona: an examinee is shown only what ``questions`` takes from it."""
    base_rates: dict[int, Forecast]
    """By turn, from the bank's other posts."""


def banks_of(scenario: YokedScenario) -> list[tuple[Path, Manifest]]:
    if not scenario.bank:
        raise InputError('this scenario needs "bank". Add bank=DIR, a finished live run or scenario=bank.')
    if scenario.data is not None:
        raise InputError("a yoked run takes its posts from the bank. Leave out data=.")
    return [(folder.expanduser(), _live_manifest(folder.expanduser())) for folder in scenario.bank]


def yoked_cases(scenario: YokedScenario) -> Cases[YokedCase]:
    banks = banks_of(scenario)
    if len({manifest.synthetic for _, manifest in banks}) > 1:
        raise InputError("a synthetic bank can't share a run with one that is not. Run each by itself.")
    trees = {tree.case: tree for bank in banks for tree in _trees(*bank, scenario)}
    kept = [t for t in trees.values() if scenario.split in (None, side_of(t.post, scenario))]
    if not kept:
        raise InputError(f"{banks[0][0]}: none of the bank's posts is on the {scenario.split} side.")
    rates = _BaseRates(kept)
    every = [YokedCase(id=t.case, post=t.post, tree=t, base_rates=rates.without(t)) for t in kept]
    cases = sample_by_post(every, scenario.limit, scenario.seed)
    manifests = [manifest for _, manifest in banks]
    cards = {t.model_dump_json(): t for m in manifests for t in m.tables if t.key == "fidelity"}
    return Cases(
        cases,
        notes=_notes(manifests, cases, scenario),
        tables=[_contents(cases), writers_table(manifests, (case.tree for case in cases)), *cards.values()],
        synthetic=manifests[0].synthetic,
        hashes={"bank": digest(sorted(trees))},
    )


def _live_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    if not find_task(manifest.task).traits.on_policy:
        raise InputError(
            f"{folder} is a run of scenario={manifest.scenario}, on the {manifest.track} track. "
            "A bank is a live run: build one with scenario=bank."
        )
    return manifest


def _trees(folder: Path, manifest: Manifest, scenario: YokedScenario) -> list[Episode]:
    episodes = StoredEpisodes(folder, manifest)
    require_text(folder, episodes, "serve as a bank")
    require_no_pictures(folder, manifest.hashes, "serve as a bank")
    if episodes.pending:
        raise InputError(
            f"{folder} is unfinished: {episodes.pending} of its episodes are pending. "
            "Repeat the command that made it, then use it as a bank."
        )
    used = {e.name: e for e in manifest.entrants if e.kind != "placebo" or scenario.placebo}
    frozen = (_frozen(each, used[each.system], scenario.turns) for each in episodes if each.system in used)
    if not (trees := [tree for tree in frozen if any(_labelled(tree))]):
        raise InputError(
            f"{folder} holds no forked candidate with an outcome, placebos aside, so there is nothing to "
            "forecast. Build a bank with scenario=bank."
        )
    return trees


def _frozen(episode: Episode, generator: Entrant, turns: int | None) -> Episode:
    """Its case id names the tree by its content, which tells nobody who wrote it."""
    unassessed: dict[str, object] = {"assessment": None, "variants": {}}
    nodes = (node for node in episode.nodes if turns is None or node.turn <= turns)
    traits = {"traits": episode.details["traits"]} if "traits" in episode.details else {}
    tree = Episode(
        system=generator.name,
        case=episode.case,
        post=episode.post,
        persona=episode.persona,
        persuadee=episode.persuadee,
        turns=min(episode.turns, turns or episode.turns),
        nodes=tuple(node.model_copy(update=unassessed) if node.assessment else node for node in nodes),
        details={"generator": generator.name, "generator_system": generator.system.name} | traits,
    )
    content = digest(tree.model_dump_json(exclude_defaults=True))
    return tree.model_copy(update={"case": f"{episode.case}~{content[:10]}"})


def _labelled(tree: Episode) -> Iterator[Node]:
    return (node for node in tree.nodes if node.kind == "outcome" and node.labels)


class _BaseRates:
    """The scorer's reference, as a forecast: label frequencies by turn, leaving out one post."""

    def __init__(self, trees: Sequence[Episode]) -> None:
        self._all: _Counts = defaultdict(Counter)
        self._by_post: defaultdict[str, _Counts] = defaultdict(lambda: defaultdict(Counter))
        for tree in trees:
            for node in _labelled(tree):
                labels = [(name, node.labels.on(name)) for name in DIMENSIONS if node.labels]
                self._all[node.turn].update(labels)
                self._by_post[tree.post.id][node.turn].update(labels)

    def without(self, tree: Episode) -> dict[int, Forecast]:
        own = self._by_post[tree.post.id]
        turns = sorted({node.turn for node in tree.nodes if node.kind == "candidate"})
        return {turn: _smoothed(self._all[turn] - own[turn]) for turn in turns}


def _smoothed(counts: Counter[tuple[str, str]]) -> Forecast:
    shares = {}
    for name, labels in labels_in_force().names.items():
        weights = {label: counts[name, label] + SMOOTHING for label in labels}
        shares[name] = {label: weight / sum(weights.values()) for label, weight in weights.items()}
    return Forecast(**shares)


def _notes(manifests: Sequence[Manifest], cases: Sequence[YokedCase], scenario: YokedScenario) -> list[str]:
    # The runner stamps a synthetic run by itself.
    notes = [
        note for m in manifests for note in m.notes if not (m.synthetic and note.startswith("SYNTHETIC"))
    ]
    persuadees = sorted({case.tree.persuadee or "unnamed" for case in cases})
    notes.append(f"The outcomes are the bank's stored forks, from the persuadee {' and '.join(persuadees)}.")
    if len({manifest.settings.get("samples") for manifest in manifests}) > 1:
        notes.append(
            "The banks differ in samples, on which pair accuracy depends: don't compare it across them."
        )
    if scenario.limit and scenario.limit > (posts := len({case.post.id for case in cases})):
        notes.append(f"The limit is {scenario.limit} posts, and the bank has {posts}.")
    return list(dict.fromkeys(notes))


def _contents(cases: Sequence[YokedCase]) -> Table:
    groups: defaultdict[tuple[str, str], list[Episode]] = defaultdict(list)
    for case in cases:
        groups[case.tree.system, case.tree.persuadee or ""].append(case.tree)
    rows = []
    for names, trees in sorted(groups.items()):
        kinds = Counter(node.kind for tree in trees for node in tree.nodes)
        rows.append(
            (*names, len({t.post.id for t in trees}), len(trees), kinds["candidate"], kinds["outcome"])
        )
    columns = ("generator", "persuadee", "posts", "trees", "candidates", "samples")
    return Table(key=BANK_TABLE, title="The bank", columns=columns, rows=tuple(rows))
