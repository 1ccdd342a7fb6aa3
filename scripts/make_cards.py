"""Measure the shipped persuadee, and write the card that comes with the package.

    python scripts/make_cards.py OUT pairs=PATH traces=PATH messages=PATH [posts=N] [yoked=DIR replay=DIR]

A path may also be the name of a public set. The runs are kept under OUT, and resume. Run it after any change
to grounded's rules, constants, reader or phrases: a test fails until then.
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
PUBLIC = {"pairs": "CMV pairs", "traces": "persuasiontrace", "messages": "Hackenburg et al."}


def main(out, *arguments):
    given = dict(argument.split("=", 1) for argument in arguments)
    os.environ["ARENA_HOME"] = str(Path(out) / "home")  # so that the user's own cards stay as they are
    keys = {
        "pairs": {"limit": given.get("posts", POSTS)},
        "traces": {key: given[key] for key in ("yoked", "replay") if key in given},
        "messages": {},
    }
    cards = []
    for source, label in PUBLIC.items():
        run = arena.run_scenario(
            "fidelity", persuadee=PERSUADEE, data=given[source], out=Path(out) / source, **keys[source]
        )
        (card,) = run.summary.cards
        rows = (
            row.model_copy(update={"shipped": True, "data": label if row.size else ""}) for row in card.rows
        )
        cards.append(card.model_copy(update={"rows": tuple(rows)}))
    SHIPPED.mkdir(exist_ok=True)
    whole = merged(cards)
    (SHIPPED / f"{PERSUADEE}.json").write_text(whole.model_dump_json(indent=2) + "\n", encoding="utf-8")
    for row in whole.rows:
        figures = " ".join(f"{each:z.3f}" for each in (row.value, row.low, row.high) if each is not None)
        print(f"{row.test:38}{row.result:20}{figures:22}{row.n:4}  {row.rule}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[4:] else sys.exit(__doc__)
