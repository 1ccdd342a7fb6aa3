"""python -m arena.train: exported data in, a small forecaster or a LoRA adapter out."""

import sys

from arena.cli.command import complain, run_command
from arena.core.cells import terminal_safe
from arena.training.options import TrainingOptions


def train(options: TrainingOptions) -> None:
    if options.recipe == "forecaster":
        from arena.training.forecaster.recipe import train_forecaster

        out = train_forecaster(options, complain)
        print(terminal_safe(f"The forecaster is in {out}. Run it as persuader=trained-forecaster:{out}"))
        return
    from arena.training.adapter import train_adapter

    out = train_adapter(options, complain)
    print(terminal_safe(f"The adapter is in {out}. Run it beside its base, hf:{options.model}, as hf:{out}"))


def main() -> int:
    return run_command(TrainingOptions, train)


if __name__ == "__main__":
    sys.exit(main())
