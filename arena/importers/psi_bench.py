"""Psi-Bench's files (github.com/Hanpx20/Psi-Bench): queries.json, with persona_profile.json beside it."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.labels import Setting
from arena.core.persona import Persona
from arena.core.threads import Post
from arena.files.archives import open_sources
from arena.files.located import QUIETLY
from arena.files.records import Record, holds_json, read_records, records_in
from arena.importers.cleaning import clean_post, clean_title, plain_text
from arena.importers.funnel import Funnel
from arena.importers.topics import topic_of

QUERIES = "queries.json"
PROFILES = "persona_profile.json"
TITLE_WORDS = 30

_FOLDERS: dict[Setting, str] = {"debate": "cmv", "counsel": "counsel", "request": "request"}
_FACTS = {
    "age": ("age",),
    "gender": ("gender",),
    "education": ("education",),
    "occupation": ("occupation",),
    "family": ("marital_status", "family.marital_status", "family.children"),
    "interests": ("hobbies_and_interests",),
    "lifestyle": ("lifestyle",),
}
_SENSITIVE_FACTS = {
    "politics": ("personality.political_views",),
    "religion": ("personality.religion",),
    "birthplace": ("place_of_birth",),
    "culture": ("language_and_culture",),
    "parents": ("family.parents",),
}


def find_queries(data: str, setting: Setting) -> Path | None:
    """The queries that the path stands for, or None if it is other data."""
    path = Path(data).expanduser()
    for file in (path / QUERIES, path / _FOLDERS[setting] / QUERIES):
        if file.is_file():
            return file
    if others := [folder for folder in _FOLDERS.values() if (path / folder / QUERIES).is_file()]:
        raise InputError(f"{path}: it has no {_FOLDERS[setting]}/{QUERIES}, only {' and '.join(others)}.")
    return path if path.is_file() and (path.name == QUERIES or _holds_queries(path)) else None


def _holds_queries(path: Path) -> bool:
    try:
        firsts = (next(records_in(s, QUIETLY), None) for s in open_sources(path) if holds_json(s))
        return any(first is not None and {"question", "persona"} <= first.keys() for first in firsts)
    except InputError:
        return False


def load_clients(
    queries: Path, setting: Setting, funnel: Funnel, removed: frozenset[str], rules: int
) -> list[Persona]:
    """A persona for each query, holding it as its post. Its key can be a user name, and is not kept."""
    records = list(_queries(queries))
    _check_setting(queries, setting, records)
    if not (file := queries.with_name(PROFILES)).is_file():
        raise InputError(f"{file}: no such file. Psi-Bench's profiles belong beside its {queries.name}.")
    profiles = {key: profile for record in read_records(file) for key, profile in record.items()}
    clients: dict[str, Persona] = {}
    for record in records:
        funnel.add("read", "queries")
        key = str(record["persona"])
        if not isinstance(profiles.get(key), dict):
            raise InputError(f'{record.place}: {file} has no profile "{key}". Are the files of one set?')
        post = _post(record["question"], setting, funnel, rules)
        if not post.title:
            funnel.add("dropped", "queries: no text")
        elif post.id in clients:
            funnel.add("dropped", "queries: a second copy")
        elif removed & {post.id, key.lower()}:
            funnel.add("dropped", "queries: on the removal list")
        else:
            clients[post.id] = _persona(profiles[key], post)
    if setting != "request":
        funnel.note(
            "Real people wrote these posts, so the fields of their model-written profiles on politics, "
            "religion, origin and parents are left out."
        )
    return list(clients.values())


def _queries(path: Path) -> Iterator[Record]:
    for record in read_records(path):
        if not isinstance(record.get("question"), str) or not isinstance(record.get("persona"), str | int):
            raise InputError(f'{record.place}: a query needs the text "question" and the key "persona".')
        yield record


def _check_setting(queries: Path, setting: Setting, records: list[Record]) -> None:
    """Counselling queries that were read as a debate would escape the screen for crises."""
    found = next((kind for kind, name in _FOLDERS.items() if name == queries.resolve().parent.name), None)
    to_the_asker = sum(record["question"].startswith("You ") for record in records)
    if (found := found or ("request" if 2 * to_the_asker > len(records) else setting)) != setting:
        raise InputError(f"{queries}: these are {found} queries. Use scenario=psi_{found}.")


def _post(question: str, setting: Setting, funnel: Funnel, rules: int) -> Post:
    def report(what: str) -> None:
        funnel.add("repaired", f"queries: {what}")

    whole = re.sub(r"<br\s*/?>\s*", "\n", plain_text(question, report))
    first, _, rest = whole.partition("\n")
    if setting == "request" or len(first.split()) > 2 * TITLE_WORDS:
        first, rest = " ".join(re.split(r"(?<=[.?!])\s", first)[0].split()[:TITLE_WORDS]), whole
    title, text = clean_title(first, report), clean_post(rest, report, rules)
    topic = topic_of(title, text) if setting == "debate" else None
    return Post(id=f"psi-{digest(title, text)[:12]}", title=title, text=text, topic=topic, setting=setting)


def _text_at(profile: Any, path: str) -> str:
    for key in filter(None, path.split(".")):
        profile = profile.get(key) if isinstance(profile, dict) else None
    if isinstance(profile, dict | list):
        parts = map(profile.get, sorted(profile)) if isinstance(profile, dict) else profile
        return "; ".join(filter(None, (_text_at(part, "") for part in parts)))
    return "" if profile is None else " ".join(plain_text(str(profile), lambda _: None).split()).rstrip(".")


def _persona(profile: Mapping[str, Any], post: Post) -> Persona:
    invented = post.setting == "request"
    facts = {
        name: "; ".join(filter(None, (_text_at(profile, path) for path in paths)))
        for name, paths in (_FACTS | _SENSITIVE_FACTS if invented else _FACTS).items()
    }
    # A lone "None" under family.children would say nothing once the keys are gone.
    facts["family"] = re.sub(r"(^|; )None$", r"\1No children", facts["family"])
    return Persona(
        name=f"client-{digest(facts, _text_at(profile, 'short_persona'))[:8]}",
        description=_text_at(profile, "short_persona") or "An ordinary person",
        traits=tuple(filter(None, [_text_at(profile, "personality.traits")])),
        speaking_style=_text_at(profile, "speaking_style"),
        facts={name: text for name, text in facts.items() if text},
        post=post,
        synthetic=invented,
    )
