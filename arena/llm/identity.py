"""A call's key in the log, and the keys that the same call had in a run's earlier sittings."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.core.secrets import public
from arena.core.systems import System


class Identity(NamedTuple):
    text: str
    """All that decides a back end's answers, besides the request. Stored runs depend on its exact form."""
    had_less_room: bool = False


@dataclass(frozen=True)
class Earlier:
    """What earlier sittings did otherwise, and what they spent that the log does not show."""

    addresses: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By ``place_of`` a model."""
    reasoning_tokens: tuple[int, ...] = ()
    calls: int = 0
    usd: float = 0.0


def place_of(system: System, role: str) -> str:
    return f"{role} {system.name}"


def own_identities(system: System) -> list[Identity]:
    """Of a user's class: today's first."""
    return [
        Identity(json.dumps([system.parsed.public, each], sort_keys=True)) for each in _parameters(system)
    ]


def served_identities(system: System, urls: tuple[str, ...], rooms: tuple[int, ...]) -> Iterator[Identity]:
    """Today's first, given today's URL and room first."""
    for room in rooms:
        for url in urls:
            for parameters in _parameters(system):
                text = json.dumps([url, system.parsed.public, parameters, room], sort_keys=True)
                yield Identity(text, room < rooms[0])


def _parameters(system: System) -> list[object]:
    """A new key is no new model, but the first release took it for one."""
    shown = public(system.parameters, "parameters")
    return [shown] if shown == system.parameters else [shown, system.parameters]


def luck_of(path: str, asked: str) -> str:
    return text_hash(f"{path}\n{asked}")


def key_of(identity: Identity, luck: str) -> str:
    return text_hash(f"{identity.text}\n{luck}")[:32]


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
