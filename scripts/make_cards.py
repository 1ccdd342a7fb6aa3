"""Measure the shipped persuadee, and write the card that comes with the package.

    python scripts/make_cards.py OUT pairs=PATH traces=PATH messages=PATH [yoked=DIR replay=DIR]

A path may also be the name of a public set. posts=N, people=N and essays=N say how much of each to use.
The runs are kept under OUT, and resume. Run it after any change to grounded's rules, constants, reader or
phrases: a test fails until then.
"""

import os
import sys
from pathlib import Path

import arena
from arena.core.card import merged
from arena.runs.cards.store import SHIPPED

PERSUADEE = "grounded"
POSTS = 80
"""With fewer than 73, no placebo can be shown to win at most 5% deltas."""
SIZES = {"pairs": "posts", "traces": "people", "messages": "essays"}
PUBLIC = {"pairs": "CMV pairs", "traces": "persuasiontrace", "messages": "Hackenburg et al."}


def measure(source, given, out):
    keys = {"limit": given.get(SIZES[source], POSTS if source == "pairs" else None)}
    keys |= {key: given[key] for key in ("yoked", "replay") if key in given and source == "traces"}
    run = arena.run_scenario("fidelity", persuadee=PERSUADEE, data=given[source], out=out / source, **keys)
    return run.summary.cards[0]


def ship(cards):
    marked = []
    for source, card in cards.items():
        rows = (
            row.model_copy(update={"shipped": True, "data": PUBLIC[source] if row.size else ""})
            for row in card.rows
        )
        marked.append(card.model_copy(update={"rows": tuple(rows)}))
    SHIPPED.mkdir(exist_ok=True)
    whole = merged(marked)
    (SHIPPED / f"{PERSUADEE}.json").write_text(whole.model_dump_json(indent=2) + "\n", encoding="utf-8")
    for row in whole.rows:
        figures = " ".join(f"{each:z.3f}" for each in (row.value, row.low, row.high) if each is not None)
        print(f"{row.test:38}{row.result:20}{figures:22}{row.n:4}  {row.rule}")


def main(out, *arguments):
    given = dict(argument.split("=", 1) for argument in arguments)
    os.environ["ARENA_HOME"] = str(Path(out) / "home")  # so that the user's own cards stay as they are
    ship({source: measure(source, given, Path(out)) for source in PUBLIC})


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[4:] else sys.exit(__doc__)
