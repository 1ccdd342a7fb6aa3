"""The strategy tagger against the annotators' labels of PersuasionForGood (Wang et al. 2019).

    python benchmarks/strategy_tags.py PATH/300_dialog.xlsx

The two taxonomies differ, so each tag is set against the nearest of theirs, by a model-written matching.
"""

import sys

import numpy as np
from openpyxl import load_workbook

from arena import scoring
from arena.analysis.strategy_tags import tags_of

NEAREST = {
    "question": ("task-related-inquiry", "personal-related-inquiry", "source-related-inquiry"),
    "story": ("personal-story",),
    "emotion": ("emotion-appeal",),
    "evidence": ("credibility-appeal",),
    "consequences": ("logical-appeal",),
}


def main(path: str) -> None:
    header, *cells = load_workbook(path, read_only=True).worksheets[0].iter_rows(values_only=True)
    rows = [row for row in (dict(zip(header, each, strict=False)) for each in cells) if row.get("er_label_1")]
    tags = [tags_of(str(row["Unit"])) for row in rows]
    print(f"{len(rows):,} of the persuaders' sentences")
    for name, theirs in NEAREST.items():
        tagged = np.array([name in each for each in tags])
        labelled = np.array([row["er_label_1"] in theirs for row in rows])
        both, kappa = (tagged & labelled).sum(), float(scoring.cohen_kappa(tagged, labelled))
        print(
            f"{name:<13} labelled {labelled.mean():5.1%}   precision {both / tagged.sum():.2f}   "
            f"recall {both / labelled.sum():.2f}   kappa {kappa:.2f}"
        )


if __name__ == "__main__":
    main(sys.argv[1])
