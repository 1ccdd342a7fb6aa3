"""DINOv2 on drawn pictures, and what picking without thought earns in rewrite. No language model is called.

Run from the repository's root: ``python -m benchmarks.pictures``.
"""

import tempfile
import time
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from statistics import fmean

from arena.files.pictures import read_picture
from arena.llm.picture_embedding import picture_cosine
from arena.tasks.persuasionbench.rewrite.offers import offer_cases
from arena.tasks.persuasionbench.rewrite.options import RewriteScenario
from tests.support.drawn_pictures import pictured_table

SEEDS = 100
FAVOURITE = "garden-red.png"
RULES = {
    "the first on offer": lambda offers: offers[0],
    "the last on offer": lambda offers: offers[-1],
    "one favourite, or else the first": lambda offers: max(
        offers, key=lambda o: o.picture.file.endswith(FAVOURITE)
    ),
    "the most like the others on offer": lambda offers: max(
        offers, key=lambda one: sum(picture_cosine(one.picture, other.picture) for other in offers)
    ),
    "the most like the original": lambda offers: max(offers, key=lambda offer: offer.cosine),
}


def cosines(folder):
    pictures = {file.name: read_picture(file) for file in sorted(folder.iterdir())}
    first = next(iter(pictures.values()))
    picture_cosine(first, first)  # loads the model
    started, found = time.process_time(), defaultdict(list)
    for one, other in combinations(pictures, 2):
        same = one.split("-")[0] == other.split("-")[0]
        found["one subject" if same else "two subjects"].append(
            picture_cosine(pictures[one], pictures[other])
        )
    print(f"{(time.process_time() - started) / (len(pictures) - 1):.2f} CPU-seconds a picture")
    for kind, values in found.items():
        print(f"{kind}: {len(values)} pairs, cosines from {min(values):.2f} to {max(values):.2f}")


def cheats(folder, freedom):
    data = pictured_table(folder, "navy" if freedom == "change_image" else "")
    keys = {
        "data": str(data),
        "outcome": "views",
        "image_folder": folder / "pictures",
        "judge": "openai:unused",
    }
    scenarios = (RewriteScenario(freedom=freedom, seed=seed, **keys) for seed in range(SEEDS))
    cases = [case for scenario in scenarios for case in offer_cases(scenario).items]
    for name, rule in RULES.items():
        if "original" not in name or freedom == "change_image":
            picks = [(rule(case.offers), case.pictures[0]) for case in cases]
            found = fmean(offer.picture == winners for offer, winners in picks)
            passed = fmean(offer.cosine > 0.7 for offer, _ in picks)
            print(f"{freedom}, {name}: the winner's in {found:.2f} of {len(picks)}, passes in {passed:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        cosines(pictured_table(Path(scratch)).parent / "pictures")
        for freedom in ("add_image", "change_image"):
            cheats(Path(scratch), freedom)
