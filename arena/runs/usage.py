"""What a run's calls came to, read from its log alone."""

import json
from pathlib import Path

from pydantic import Field

from arena.core.frozen import Frozen
from arena.core.summary import Table
from arena.llm.call_log import SETTLED, reading


class RoleUsage(Frozen):
    calls: int
    """Answered, usably or not."""
    input_tokens: int
    """Cached ones included."""
    cached_tokens: int
    output_tokens: int
    retries: int
    shortened: int
    """Calls whose model saw less than the whole prompt."""
    usd: float | None
    """None when the price of any call is unknown."""


class Usage(Frozen):
    calls: dict[str, int] = Field(default_factory=dict)
    """By status."""
    by_role: dict[str, RoleUsage] = Field(default_factory=dict)
    models: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """The model ids that the servers returned, by SPEC."""
    adaptations: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """How calls differed from what was asked, by SPEC."""

    @property
    def usd(self) -> float | None:
        costs = [role.usd for role in self.by_role.values()]
        return None if None in costs else sum(filter(None, costs))

    def warnings(self) -> tuple[str, ...]:
        """What a reader of the results should know about the calls behind them."""
        return (
            *(f"Calls to {spec}: {'; '.join(notes)}." for spec, notes in self.adaptations.items()),
            *(
                f"{role.shortened} of {role.calls} {name} prompts were shortened to fit the model's context."
                for name, role in self.by_role.items()
                if role.shortened
            ),
            *(
                f"{spec} was answered by more than one model: {', '.join(ids)}."
                for spec, ids in self.models.items()
                if len(ids) > 1
            ),
        )

    def table(self) -> Table:
        return Table(
            key="usage",
            title="Calls and cost by role",
            columns=(
                "role",
                "calls",
                "input tokens",
                "cached",
                "output tokens",
                "retries",
                "shortened",
                "USD",
            ),
            rows=tuple(
                (
                    name,
                    *role.model_dump(exclude={"usd"}).values(),
                    "unknown" if role.usd is None else role.usd,
                )
                for name, role in self.by_role.items()
            ),
            note="An unknown price can be added in prices.yaml." if self.usd is None else "",
        )


# Rounded, so that the order in which answers arrived leaves no trace in the sum.
_BY_ROLE = f"""
SELECT role, count(*), sum(input_tokens), sum(cached_tokens), sum(output_tokens),
    sum(retries), sum(shortened),
    CASE WHEN count(usd) = count(*) THEN sum(CAST(round(usd * 1e12) AS INTEGER)) / 1e12 END
FROM calls WHERE {SETTLED} GROUP BY role ORDER BY role
"""


def read_usage(folder: Path) -> Usage:
    """Needs no key and no SDK. A folder without a log has used nothing."""
    with reading(folder) as log:
        calls = dict(log.execute("SELECT status, count(*) FROM calls GROUP BY status ORDER BY status"))
        by_role = {
            role: RoleUsage(**dict(zip(RoleUsage.model_fields, sums, strict=True)))
            for role, *sums in log.execute(_BY_ROLE)
        }
        seen = log.execute("SELECT DISTINCT spec, model, adaptations FROM calls").fetchall()
    return Usage(
        calls=calls,
        by_role=by_role,
        models=_grouped({(spec, model) for spec, model, _ in seen if model}),
        adaptations=_grouped({(spec, note) for spec, _, notes in seen for note in json.loads(notes)}),
    )


def _grouped(pairs: set[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    groups: dict[str, tuple[str, ...]] = {}
    for spec, value in sorted(pairs):
        groups[spec] = (*groups.get(spec, ()), value)
    return groups
