"""Turns SPECs into models that share one log, one budget and one set of limits per endpoint."""

import json
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from arena.core.call_options import CallOptions
from arena.core.calls import Model, Request
from arena.core.errors import InputError, suggest
from arena.core.plugins import load_object
from arena.core.spec import Kind, parse_spec
from arena.core.systems import System, without_secrets
from arena.llm.api.address import Address, address_of
from arena.llm.api.anthropic_api import AnthropicApi
from arena.llm.api.batching import BatchAccounts, BatchedModel
from arena.llm.api.endpoint import Endpoint
from arena.llm.api.openai_api import OpenAiApi
from arena.llm.api.provider import Provider
from arena.llm.api.served import ServedModel
from arena.llm.call_log import CallLog
from arena.llm.dry_run import DryRun
from arena.llm.identity import Earlier, Identity, own_identities, place_of, served_identities
from arena.llm.logged import Backend, BookedModel, Ledger
from arena.llm.prices import EXAMPLE, Price, listed_price, load_prices

_PROVIDERS: dict[Kind, type[Provider]] = {Kind.OPENAI: OpenAiApi, Kind.ANTHROPIC: AnthropicApi}
_IN_PROCESS = {Kind.LOCAL: ("arena.llm.local.model", "LocalModel"), Kind.HF: ("arena.llm.hf", "HfModel")}
_KINDS = [kind.value.word for kind in Kind if kind.is_back_end]
_OWN_FIELDS = ("model", "messages", "system", "stream", "n")


class Served(NamedTuple):
    system: System
    url: str


class ModelRegistry:
    """Nothing is imported, downloaded or written before the first call."""

    def __init__(self, options: CallOptions, folder: Path | None, earlier: Earlier | None = None) -> None:
        self._options, self._earlier = options, earlier or Earlier()
        self.served: dict[str, Served] = {}
        """By role and name."""
        self._lines: dict[str, Backend] = {}
        self._endpoints: dict[str, Endpoint] = {}
        self._providers: dict[Address, Provider] = {}
        self._in_process: dict[str, Model] = {}
        self._ledger = Ledger(options, CallLog(folder), lambda: list(self._lines.values()), self._earlier)
        self.meter = self._ledger.meter
        self.dry_run = DryRun()
        """Filled by a dry run."""

    def model(self, system: System, role: str) -> Model:
        """The model behind a SPEC, with its cost booked under the role; or InputError."""
        name = json.dumps(
            [system.spec, system.key_env, system.headers_env, system.parameters], sort_keys=True
        )
        line = self._lines[name] = self._lines.get(name) or self._line(system)
        if system.kind in _PROVIDERS:
            self._follow(line, system, place_of(system, role))
        if self._options.max_usd and line.price is None:
            raise InputError(
                f'max_usd needs the price of "{line.spec}". Put this line in prices.yaml, '
                f"with its dollars per million tokens: {line.spec}: {EXAMPLE}"
            )
        accounts = self.dry_run if self._options.dry_run else self._ledger
        return BookedModel(accounts.complete, line, role)

    def _follow(self, line: Backend, system: System, place: str) -> None:
        url = address_of(system, needs_key=False).url
        while self.served.setdefault(place, Served(system, url)).url != url:
            place += "+"  # two judges may have one name
        urls = (url, *self._earlier.addresses.get(place, ()))
        rooms = (self._options.reasoning_tokens, *self._earlier.reasoning_tokens)
        line.identities = list(dict.fromkeys((*line.identities, *served_identities(system, urls, rooms))))

    @property
    def endpoints(self) -> int:
        """How many servers the models so far are on."""
        return len(self._endpoints)

    @property
    def specs(self) -> list[str]:
        """Of the models that have been asked for, in any role."""
        return list(dict.fromkeys(line.spec for line in self._lines.values()))

    async def aclose(self, seconds: float = 0) -> None:
        if self._options.dry_run:
            return
        try:
            await self._ledger.aclose(seconds)
            for part in (*(line.model for line in self._lines.values()), *self._providers.values()):
                if hasattr(part, "aclose"):
                    await part.aclose()
        finally:
            self._ledger.log.close()

    @cached_property
    def _prices(self) -> dict[str, Price]:
        return load_prices(self._options.prices)

    def _price(self, spec: str) -> Price | None:
        return self._prices.get(spec) or self._prices.get(parse_spec(spec).name)

    def _line(self, system: System) -> Backend:
        parsed = system.parsed
        spec, url, kind, name = parsed.public, parsed.url, parsed.kind, parsed.name
        if not kind.is_back_end and kind is not Kind.OWN:
            raise InputError(f'"{without_secrets(system.spec)}" is not a model. {_hint(parsed.prefix, name)}')
        if not name.strip():
            raise InputError(f'"{spec}" names no model. Write it as {parsed.prefix}:NAME.')
        if kind in _PROVIDERS:
            return self._served(system, spec)
        if url:
            raise InputError(
                f'"{spec}" runs in this process and takes no URL. For a server, write openai:NAME@URL.'
            )
        if kind not in _IN_PROCESS:
            own, recipient = _own_model(system), f"wherever {spec} sends it"
            return Backend(
                spec, own_identities(system), recipient, own, self._price(spec), _cap, is_users=True
            )
        if system.parameters:
            raise InputError(f'"{spec}" runs in this process and takes no parameters. Remove them.')
        if spec not in self._in_process:
            module, class_name = _IN_PROCESS[kind]
            model = getattr(import_module(module), class_name)(name)
            model.check()
            self._in_process[spec] = model
        free = Price(input=0, output=0)
        weights = getattr(self._in_process[spec], "weights", None)
        identity = f"{spec}@{weights}" if weights else spec
        return Backend(
            spec, [Identity(identity)], "nobody: it runs on this machine", self._in_process[spec], free, _cap
        )

    def _served(self, system: System, spec: str) -> Backend:
        options, address = self._options, address_of(system, needs_key=not self._options.dry_run)
        for field in _OWN_FIELDS:
            if field in system.parameters:
                raise InputError(f'"{spec}": arena sets "{field}" itself. Remove it from the parameters.')
        if address not in self._providers:
            self._providers[address] = _PROVIDERS[system.kind](address, options)
        # One server may speak both APIs, whose URLs differ by the /v1.
        endpoint = self._endpoints.setdefault(
            address.url.removesuffix("/v1"), Endpoint(options, self._ledger.halt)
        )
        kind = BatchedModel if options.batch else ServedModel
        model = kind(system, address, self._providers[address], endpoint)
        recipient = address.url + (f", with the key in {address.key_env}" if address.key else "")
        price = self._price(spec) or listed_price(address.provider, system.parsed.name, address.url)
        line = Backend(spec, [], recipient, model, price, model.cap, options.batch)
        if isinstance(model, BatchedModel):
            model.keep(BatchAccounts(self._ledger.log, self.meter, line.most_usd))
        return line


def _cap(request: Request) -> int:
    return request.max_tokens


def _hint(kind: str, name: str) -> str:
    if name:
        return suggest(kind, _KINDS)
    guess = "anthropic" if kind.startswith("claude") else "openai"
    return f'A model starts with its back end ({", ".join(_KINDS)}), as in "{guess}:{kind}".'


def _own_model(system: System) -> Model:
    kind = load_object(system.spec)
    if not (hasattr(kind, "complete") and hasattr(kind, "reads_tokens")):
        raise InputError(
            f'"{system.spec}" is not a model: it needs reads_tokens and an async complete(request).'
        )
    try:
        model: Model = kind(**system.parameters)
    except TypeError as error:
        raise InputError(f'"{system.spec}" can\'t be built from its parameters: {error}.') from None
    return model
