"""Results that cover more episodes than a run still holds."""

import shutil

from arena.core.errors import InputError
from arena.runs.folder import Run
from arena.runs.release import is_release


def keep_fuller_results(run: Run) -> None:
    """Before scoring again: episodes that have gone missing must not take their results with them."""
    if is_release(run.folder) or any(entrant.kind == "person" for entrant in run.manifest.entrants):
        return  # a participant who withdraws must leave nothing behind
    try:
        scored = run.summary.episodes["finished"]
    except InputError:
        return
    if scored and not run.episodes:
        raise InputError(
            f"{run.folder} holds the results of {scored:,} episodes, and none of the episodes. Nothing was "
            "changed. Put its episodes folder back, or repeat the run's command, which replays them."
        )
    if scored > len(run.episodes):
        (earlier := run.folder / f"results-of-{scored}-episodes").mkdir(exist_ok=True)
        for path in (*run.folder.glob("*.csv"), run.folder / "summary.json", run.folder / "report.html"):
            if path.exists():
                shutil.copy(path, earlier)
