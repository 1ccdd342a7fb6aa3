"""``python -m arena.check path=PATH``"""

import sys
from collections.abc import Sequence
from pathlib import Path

from arena.catalog.folders import YAML_SUFFIXES, Kind, yaml_files
from arena.catalog.personas import load_persona
from arena.catalog.validation import InvalidFields
from arena.catalog.yaml_files import read_yaml
from arena.cli.command import BAD_INPUT, complain, run_command
from arena.core.cells import terminal_safe
from arena.core.errors import InputError, suggest
from arena.core.frozen import Frozen
from arena.core.persona import Persona
from arena.core.plugins import load_object
from arena.core.spec import TYPED_KINDS
from arena.core.spec import Kind as SpecKind
from arena.core.systems import System


class Options(Frozen):
    """Check persona, scenario and judge files. Each problem is named with its file, line, field and fix.

    python -m arena.check path=PATH
    """

    path: Path
    """A YAML file, or a folder of them."""
    prompt: bool = False
    """Also print the exact prompt that a persona gives a model that plays it."""


def _kind_of(path: Path) -> Kind:
    """By the kind whose fields the file uses most; its folder settles a tie."""
    from arena.core.rubric import Rubric
    from arena.tasks.conversation.dialogue.options import DialogueScenario

    used = read_yaml(path).fields.keys()
    known: dict[Kind, set[str]] = {
        "persona": set(Persona.model_fields),
        "scenario": set(DialogueScenario.model_fields),
        "judge": set(Rubric.model_fields),
    }
    return max(known, key=lambda kind: (len(used & known[kind]), path.resolve().parent.name == f"{kind}s"))


def _check_scenario(path: Path) -> None:
    """As far as can be without keys and data, which may come from the command line."""
    from arena.agents.templates import check_overrides
    from arena.catalog.personas import load_personas
    from arena.runner.settings import load_settings

    scenario = load_settings(str(path), {}).scenario
    check_overrides(scenario.prompts)
    load_personas(getattr(scenario, "personas", ()))
    for key, value in scenario:
        for system in value if isinstance(value, tuple) else (value,):
            if isinstance(system, System) and system.kind is SpecKind.UNKNOWN:
                place, word = read_yaml(path).place((key,)), system.parsed.prefix
                raise InputError(f'{place}: unknown back end "{word}". {suggest(word, TYPED_KINDS)}')
            if isinstance(system, System) and system.kind is SpecKind.OWN:
                load_object(system.spec)


def _print_prompt(persona: Persona) -> None:
    from arena.agents.persuadees.role_player import Briefing
    from arena.agents.persuadees.seeding import starting_stance
    from arena.agents.templates import load_prompt
    from arena.core.call_path import step
    from arena.tasks.conversation.dialogue.cases import cross, sample_posts

    (case,) = cross([persona.post or sample_posts()[0]], [persona])
    with step(0, case.id):
        prompt = Briefing(load_prompt).text(case.persona, starting_stance())
    print(f"\nThe system prompt at seed 0, with {'its own' if persona.post else 'the first sample'} post:\n")
    print(terminal_safe(prompt))


def _check_file(path: Path, show_prompt: bool) -> None:
    from arena.catalog.judges import load_judge

    kind = _kind_of(path)
    persona = load_persona(path) if kind == "persona" else None
    if kind == "scenario":
        _check_scenario(path)
    elif kind == "judge":
        load_judge(path)
    print(terminal_safe(f"{path}: a valid {kind}."))
    if persona and show_prompt:
        _print_prompt(persona)


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    if path.is_file():
        if path.suffix.lower() not in YAML_SUFFIXES:
            raise InputError(
                f"{path} is no YAML file. To see how data is read: python -m arena.ingest data={path}"
            )
        return [path]
    folders = (path, path / "personas", path / "scenarios", path / "judges")
    if files := [file for folder in folders for file in yaml_files(folder) if file.stem != "prices"]:
        return files
    raise InputError(f"{path}: this folder holds no .yaml file.")


def _check(options: Options) -> int:
    status = 0
    for path in _files(options.path.expanduser()):
        try:
            _check_file(path, options.prompt)
        except InputError as error:
            status = BAD_INPUT
            for problem in error.problems if isinstance(error, InvalidFields) else [str(error)]:
                complain(f"error: {problem}")
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(Options, _check, arguments)


if __name__ == "__main__":
    sys.exit(main())
