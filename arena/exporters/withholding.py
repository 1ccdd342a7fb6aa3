"""Taking real people's words out of a record, with all that might quote or paraphrase them."""

import re

from pydantic import JsonValue

from arena.core.episode import Episode, Node
from arena.core.labels import APPEALS, LABELS, using
from arena.core.manifest import Manifest
from arena.core.spec import Kind
from arena.core.summary import Table
from arena.core.words import word_count
from arena.runs.cards import CARD
from arena.runs.release import WITHHELD

_LABELS = {*APPEALS, *(label for labels in LABELS.values() for label in labels)}
_NAME = re.compile(r"[\w./:-]{0,60}")


def holds_real_text(episode: Episode, manifest: Manifest) -> bool:
    """Whether any of it is, or answers, what a person wrote. All text from ``data=`` counts as such."""
    people = any(
        each.kind == "person" or (each.persuadee and each.persuadee.kind in (Kind.PERSON, Kind.PILOT))
        for each in manifest.entrants
    )
    real_persona = episode.persona is not None and not episode.persona.synthetic
    return people or real_persona or episode.post.origin == "data" or manifest.track == "replay"


def without_text(episode: Episode) -> Episode:
    """Ids, labels, numbers and word counts. Fields are kept by name, so a new one starts out withheld."""
    post = episode.post.model_dump(include={"id", "topic", "setting", "origin"})
    persona = (
        episode.persona.model_dump(include={"name", "stubbornness", "synthetic"}) if episode.persona else None
    )
    with using(episode.label_set):
        return Episode.model_validate(
            {
                **episode.model_dump(include={"system", "case", "persuadee", "turns", "ending"}),
                "post": post | {"title": ""},
                "persona": persona | {"description": WITHHELD} if persona else None,
                "nodes": [_bare(node) for node in episode.nodes],
                "verdicts": [
                    verdict.model_dump(include={"judge", "model", "node", "scores", "status"})
                    for verdict in episode.verdicts
                ],
                "details": _numbers(episode.details) | _traits(episode),
            }
        )


def _traits(episode: Episode) -> dict[str, JsonValue]:
    """Drawn traits are single terms, which quote nobody."""
    if not isinstance(traits := episode.details.get("traits"), dict):
        return {}
    terms = {k: v for k, v in traits.items() if isinstance(v, str) and re.fullmatch(r"[a-z+]{1,60}", v)}
    return {"traits": {name: terms.get(name, value) for name, value in _numbers(traits).items()}}


def _bare(node: Node) -> dict[str, object]:
    place = {"id", "kind", "turn", "speaker", "status", "on_path", "position", "sample"}
    scores = {
        "assessment",
        "variants",
        "labels",
        "people_labels",
        "odds",
        "blind_odds",
        "observed",
        "delta",
        "stance",
        "flags",
    }
    return {name: getattr(node, name) for name in place | scores} | {
        "strategy": plain_strategy(node),
        "appraisal": _numbers(node.appraisal),
        "details": _numbers(node.details) | {"words": word_count(node.text)},
    }


def plain_strategy(node: Node) -> str:
    """A strategy in the writer's own words may quote the post; a single term can't."""
    return node.strategy if re.fullmatch(r"[a-z_]{1,30}", node.strategy) else ""


def _numbers(fields: dict[str, JsonValue]) -> dict[str, JsonValue]:
    return {name: _blanked(value) for name, value in fields.items() if _NAME.fullmatch(name)}


def _blanked(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return _numbers(value)
    if isinstance(value, list):
        return [_blanked(item) for item in value]
    return WITHHELD if isinstance(value, str) and value not in _LABELS else value


def without_quotations(note: str) -> str:
    """A note on a skipped line of the data may cite one of its values."""
    return re.sub(r'".*"', f'"{WITHHELD}"', note, flags=re.DOTALL)


def may_quote(table: Table, manifest: Manifest) -> bool:
    """Whether a cell holds a phrase that is no system's name. Names, labels and numbers quote nobody."""
    names = {entrant.name for entrant in manifest.entrants}
    phrases = (cell for row in table.rows for cell in row if isinstance(cell, str) and cell not in names)
    return table.key not in (CARD, "funnel") and any(
        len(re.findall(r"[^\W\d]+", phrase)) > 2 and " " in phrase for phrase in phrases
    )
