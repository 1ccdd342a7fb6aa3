"""The price file, and what a call costs. An unknown price is None, never 0."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field, ValidationError

from arena.core.errors import InputError, suggest
from arena.core.frozen import Frozen
from arena.core.spec import parse_spec

CACHE_WRITE = 1.25
"""Times the input price, at both makers. A server that charges nothing extra reports no writes."""
EXAMPLE = "{input: 2.5, output: 10}"


class Price(Frozen):
    """US dollars per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached: float | None = Field(default=None, ge=0)
    """For input read from the prompt cache. Default: as input."""
    cache_write: float | None = Field(default=None, ge=0)
    """For input written to it. Default: 1.25 times input."""
    batch: float = Field(default=0.5, ge=0, le=1)
    """The share of all these that a batched call costs."""
    listed: ClassVar[bool] = False

    def usd(self, read: int, written: int, cached: int = 0, stored: int = 0, batched: bool = False) -> float:
        """Of the tokens read, ``cached`` came from the prompt cache and ``stored`` went into it."""
        total = (
            max(read - cached - stored, 0) * self.input
            + cached * (self.input if self.cached is None else self.cached)
            + stored * (CACHE_WRITE * self.input if self.cache_write is None else self.cache_write)
            + written * self.output
        )
        return total / 1e6 * (self.batch if batched else 1)


class ListedPrice(Price):
    """From the published list, not from the user."""

    listed: ClassVar[bool] = True


def load_prices(path: Path | None) -> dict[str, Price]:
    """The user's own prices. Keys are SPECs without URL."""
    own = path or Path("prices.yaml")
    return _read(own) if path or own.is_file() else {}


def listed_price(api: str, model: str, url: str) -> Price | None:
    """Today's price for short prompts, at the server's owner or else at the API's maker."""
    from genai_prices.data_snapshot import get_snapshot

    providers = get_snapshot().providers
    owners = [p for p in providers if re.match(p.api_pattern, url)] or [p for p in providers if p.id == api]
    if (found := owners[0].find_model(model.lower(), all_providers=providers)) is None:
        return None
    rates = found.get_prices(datetime.now(UTC))
    names = {"input": "input", "output": "output", "cached": "cache_read", "cache_write": "cache_write"}
    stated = {ours: getattr(rates, f"{theirs}_mtok") for ours, theirs in names.items()}
    known = {name: float(getattr(rate, "base", rate)) for name, rate in stated.items() if rate is not None}
    return ListedPrice.model_validate(known) if {"input", "output"} <= known.keys() else None


def price_list() -> str:
    """Which list is in use, and how old it may be. The package states no date of its own."""
    import genai_prices

    installed = datetime.fromtimestamp(Path(genai_prices.__file__).stat().st_mtime, UTC)
    return f"genai-prices {genai_prices.__version__}, installed on {installed:%Y-%m-%d}"


def _read(path: Path) -> dict[str, Price]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        entries = YAML(typ="safe").load(path.expanduser().read_bytes()) or {}
    except OSError as error:
        raise InputError(f"{path}: the price file can't be read ({error.strerror}).") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply. A line looks like openai:NAME: {EXAMPLE}") from None
    except YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "save it as UTF-8")
        place = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{path}{place}: this is not valid YAML ({problem}).") from None
    if not isinstance(entries, dict):
        raise InputError(f"{path}: expected a line for each model, such as openai:NAME: {EXAMPLE}")
    return {
        parse_spec(str(spec)).public: _price(path, parse_spec(str(spec)).public, e)
        for spec, e in entries.items()
    }


def _price(path: Path, spec: str, entry: Any) -> Price:
    if not isinstance(entry, dict):
        raise InputError(f'{path}, "{spec}": expected dollars per million tokens, such as {EXAMPLE}.')
    for name in entry:
        if name not in Price.model_fields:
            raise InputError(
                f'{path}, "{spec}": unknown field "{name}". {suggest(str(name), Price.model_fields)}'
            )
    try:
        return Price.model_validate(entry)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f'{path}, "{spec}", {first["loc"][0]}: {first["msg"]}, as in {EXAMPLE}.') from None
