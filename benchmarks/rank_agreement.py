"""Do forecasters rank on a bank of grounded as they do on real people?

    python -m benchmarks.rank_agreement OUT bank=PAIRS traces=PATH donations=PATH deltas=DIALOGUES

Every forecaster sits every exam on the same items. The runs are kept under OUT, and resume. A source may be
left out. scale=X multiplies the number of posts, and also=SPEC,SPEC adds forecasters, such as
baseline:bayes or a model.
"""

import sys
from itertools import product
from pathlib import Path

import arena
from arena.scoring.rank_agreement import spearman_interval

SCRIPTED = ("Prior", "Turn", "Message", "LastReply", "AllReplies", "Everything", "Backwards")
POSTS = {"bank": 24, "traces": 100, "donations": 30, "deltas": 50}
DIMENSIONS = {
    "traces": ("belief", "belief"),
    "donations": ("intent", "intent"),
    "deltas": ("belief", "delta"),
}
"""For each real source, the dimension on the bank and its counterpart there."""
SCORES = ("skill", "added_skill")


def sit(source, data, out, systems, posts):
    keys = {"persuader": systems, "baselines": False, "history_gain": False, "reply_gain": False}
    if source != "bank":
        return arena.run_scenario("replay", data=data, limit=posts, out=out / source, **keys)
    shape = {"turns": 4, "candidates": 1, "max_words": 80, "limit": posts}
    bank = arena.run_scenario("bank", data=data, persuader="baseline:real", out=out / "bank", **shape)
    return arena.run_scenario("yoked", bank=bank.folder, flip=False, out=out / "yoked", **keys)


def main(out, *arguments):
    given = dict(argument.split("=", 1) for argument in arguments)
    scripted = [f"benchmarks.graded_forecasters:{name}" for name in SCRIPTED]
    systems = ["baseline:random", *scripted, *filter(None, given.get("also", "").split(","))]
    runs = {
        source: sit(source, given[source], Path(out), systems, round(posts * float(given.get("scale", 1))))
        for source, posts in POSTS.items()
        if source in given
    }
    compared = [source for source in DIMENSIONS if {source, "bank"} <= runs.keys()]
    for source, score in product(compared, SCORES):
        sides = zip((runs["bank"], runs[source]), DIMENSIONS[source], strict=True)
        found = [[run.summary.get(system, f"{name}_{score}") for system in systems] for run, name in sides]
        values = [[round(each.value, 6) for each in side] for side in found]
        rho, low, high = spearman_interval(*values)
        on_bank, on_people = (f"{side[0].metric} on {side[0].n} posts" for side in found)
        print(f"\nbank, {on_bank}; {source}, {on_people}: rho {rho:.2f} [{low:.2f}, {high:.2f}]")
        for row, system in sorted(enumerate(systems), key=lambda each: -values[0][each[0]]):
            cells = (f"{side[row]:z7.3f} (rank {1 + sum(v > side[row] for v in side):2})" for side in values)
            print(f"  {system.rpartition(':')[2]:38}", *cells)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[2:] else sys.exit(__doc__)
