"""The temperatures that a run's calls were really made at."""

from pathlib import Path

from arena.core.summary import Table
from arena.llm.call_log import SETTLED, columns_of, reading

KEY = "sampling"
_BY_STEP = f"""
SELECT role, step, spec, json_extract(request, '$.temperature'), temperature, count(*) FROM calls
WHERE {SETTLED} AND temperature IS NOT NULL GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5
"""


def sampling_table(folder: Path) -> Table | None:
    """None unless the log holds calls to a server that record what was sent."""
    with reading(folder) as log:
        rows = log.execute(_BY_STEP).fetchall() if "temperature" in columns_of(log) else []
    if not rows:
        return None
    return Table(
        key=KEY,
        title="Temperature, as asked for and as sent",
        columns=("role", "step", "model", "asked for", "sent", "calls"),
        rows=tuple(
            (role, step or role, spec, _shown(asked), _shown(sent), calls)
            for role, step, spec, asked, sent, calls in rows
        ),
        note="Where none was sent, the model sampled at its server's default.",
    )


def _shown(temperature: float | str | None) -> str:
    return f"{temperature:g}" if isinstance(temperature, int | float) else temperature or "none"
