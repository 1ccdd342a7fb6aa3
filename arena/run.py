"""``python -m arena.run scenario=NAME_OR_FILE key=value ...``"""

import gc
import sys
from collections.abc import Sequence

from arena.catalog.folders import available
from arena.cli.command import HELP_WORDS, STOPPED, complain, exit_status, parse_arguments, print_options
from arena.cli.command_line import command_line
from arena.cli.scenario_list import print_scenarios
from arena.core.cells import terminal_safe
from arena.core.errors import InputError, suggest

USAGE = """\
Play a scenario, or resume it.

  python -m arena.run scenario=NAME_OR_FILE key=value ...
  python -m arena.run scenario=NAME help       lists the keys of that scenario
"""


def main(arguments: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    keys = [argument for argument in given if argument not in HELP_WORDS]
    return exit_status(lambda: _run(keys) if keys and keys == given else _help(keys))


def _help(arguments: Sequence[str]) -> None:
    from arena.runner.settings import load_settings

    name = parse_arguments(arguments).get("scenario")
    print(USAGE)
    if name is None:
        print_scenarios()
    settings = load_settings(str(name or "cmv"), {})
    print(f"Keys of scenario={settings.name}:")
    print_options(type(settings.scenario), settings.scenario)


def _run(arguments: Sequence[str]) -> int:
    from arena.runner.settings import load_settings

    # A run leaves few cycles. At the default threshold, looking for them takes a seventh of its CPU.
    gc.set_threshold(300_000, 20, 20)
    keys = parse_arguments(arguments)
    scenario = keys.pop("scenario", None)
    if not isinstance(scenario, str) and (scenario is not None or "task" not in keys):
        raise InputError(f"scenario=NAME_OR_FILE is missing. {suggest('', available('scenario'))}")
    settings = load_settings(scenario, keys)

    from arena.runner.plan import make_plan

    plan = make_plan(settings)

    from arena.api import play
    from arena.cli.progress import LiveProgress
    from arena.cli.results import print_dry_run, print_results, print_shard
    from arena.runner.event_loop import interrupt_on_sigterm
    from arena.runner.exam import dry_run_with_exam, wants_exam
    from arena.runner.execute import play_dry_run
    from arena.runs.folder import load_run

    if settings.scenario.dry_run:
        print_dry_run(plan, *(dry_run_with_exam(plan) if wants_exam(plan) else [play_dry_run(plan).dry_run]))
        return 0
    interrupt_on_sigterm()
    with LiveProgress() as progress:
        stop = play(plan, progress)
    if stop:
        cause, *advice = stop.splitlines()
        kept = f"What was finished is kept in {plan.folder}. Resume with:"
        complain("\n".join((f"stopped: {cause.rstrip('.')}.", *advice, kept)))
        print(terminal_safe(command_line("arena.run", arguments)), file=sys.stderr)
        return STOPPED
    if settings.scenario.shard:
        print_shard([argument for argument in arguments if not argument.startswith("shard=")])
    else:
        print_results(load_run(plan.folder))
    return 0


if __name__ == "__main__":
    sys.exit(main())
