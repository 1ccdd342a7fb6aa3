"""Whether a run's models are still where they were. Another address may well be another model."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from arena.core.errors import InputError
from arena.core.manifest import Manifest
from arena.core.spec import Kind, parse_spec
from arena.llm.api.address import PROVIDER_URLS, base_url
from arena.llm.call_log import SETTLED, reading
from arena.llm.identity import key_of, luck_of, served_identities
from arena.llm.registry import Served

Addresses = dict[str, tuple[str, ...]]


def followed(folder: Path, known: Addresses, served: Mapping[str, Served], moved: bool | str) -> Addresses:
    """The known addresses with today's in front; or InputError, unless the user says that models moved."""
    for place, model in served.items():
        if not moved and (before := known.get(place, (model.url,))[0]) != model.url:
            raise InputError(
                f"{folder} can't be resumed: the {place} was at {before} and is now at {model.url}"
                f"{_source(model)}. If it is the same model at a new address, add moved=true. "
                "Otherwise put it back, or give another out=."
            )
    today = {place: (model.url, *known.get(place, ())) for place, model in served.items()}
    return known | {place: tuple(dict.fromkeys(urls)) for place, urls in today.items()}


def unrecorded(folder: Path, stored: Manifest, served: Mapping[str, Served], moved: bool | str) -> Addresses:
    """The first release kept a URL only where a SPEC had one. Any other shows in the keys of the calls."""
    found: Addresses = {}
    for place, model in served.items():
        provider, role = model.system.parsed.prefix, place.partition(" ")[0]
        stated = [url and base_url(provider, url) for url in _stored_urls(stored.settings, model)]
        if stated and all(stated):
            found[place] = (model.url if model.url in stated else str(stated[0]),)
        elif stated and (calls := _calls(folder, role, model)):
            told = [base_url(provider, moved)] if isinstance(moved, str) else []
            guesses = [model.url, PROVIDER_URLS[provider], *told]
            if not (url := next((url for url in guesses if _made_at(url, calls, model, stored)), None)):
                raise InputError(
                    f"{folder} can't be resumed: the {place} is now at {model.url}{_source(model)}, and was "
                    "at another address. If it is the same model, add moved=THE_EARLIER_URL. "
                    "Otherwise put it back, or give another out=."
                )
            found[place] = (url,)
    return found


def _source(model: Served) -> str:
    variable = f"{model.system.parsed.prefix.upper()}_BASE_URL"
    return "" if model.system.parsed.url else f" (see {variable})"


def _stored_urls(value: Any, model: Served) -> Iterator[str | None]:
    if isinstance(value, dict) and "spec" in value:
        spec = parse_spec(value["spec"])
        named = spec.kind is Kind.GROUNDED or value.get("name") == model.system.name
        if named and spec.model and spec.model.public == model.system.parsed.public:
            yield spec.url
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _stored_urls(each, model)


def _calls(folder: Path, role: str, model: Served) -> list[tuple[str, str, str]]:
    query = f"SELECT key, path, request FROM calls WHERE role = ? AND spec = ? AND {SETTLED} LIMIT 5000"
    with reading(folder) as log:
        return log.execute(query, (role, model.system.parsed.public)).fetchall()


def _made_at(url: str, calls: list[tuple[str, str, str]], model: Served, stored: Manifest) -> bool:
    identities = list(
        served_identities(model.system, (url,), (int(str(stored.settings["reasoning_tokens"])),))
    )
    return any(key == key_of(each, luck_of(path, asked)) for key, path, asked in calls for each in identities)
