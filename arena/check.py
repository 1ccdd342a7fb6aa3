"""``python -m arena.check path=PATH`` or ``model=SPEC``"""

import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path

from pydantic import Field

from arena.catalog.folders import Kind, yaml_files
from arena.catalog.personas import holds_many, load_persona, load_personas
from arena.catalog.validation import InvalidFields
from arena.catalog.yaml_files import read_yaml
from arena.cli.command import BAD_INPUT, STOPPED, complain, run_command
from arena.core.cells import terminal_safe
from arena.core.errors import InputError, suggest
from arena.core.frozen import Frozen
from arena.core.persona import Persona
from arena.core.plugins import CodeNotRun, load_object, user_code
from arena.core.spec import TYPED_KINDS
from arena.core.spec import Kind as SpecKind
from arena.core.systems import System, Systems

_MOST_PROBLEMS = 20


class Options(Frozen):
    """Check persona, scenario and judge files. Each problem is named with its file, line, field and fix.

    python -m arena.check path=PATH
    python -m arena.check model=SPEC
    """

    path: Path | None = None
    """A YAML file, a folder of them, or a table of personas."""
    prompt: bool = False
    """Also print the exact prompt that a persona gives a model that plays it."""
    persuadee: System = System(spec="grounded")
    """The persuadee that the personas are for. Each field that it ignores gets a warning."""
    preview: bool = False
    """Also show how a persona takes five standard messages. Of a table, the first three do."""
    run_code: bool = False
    """Also import the Python that a scenario names, which runs it."""
    model: Systems = ()
    """Make one real call of each shape that a study uses, for a few cents, and show how the model took it."""
    prices: Path | None = None
    """A YAML file of prices, as for arena.run."""
    timeout: float = Field(default=300, gt=0)
    """Seconds to wait for one answer."""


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
    from arena.runner.persona_check import ignored_fields
    from arena.runner.settings import load_settings

    scenario = load_settings(str(path), {}).scenario
    check_overrides(scenario.prompts)
    personas, persuadees = (
        load_personas(getattr(scenario, "personas", ())),
        getattr(scenario, "persuadee", ()),
    )
    for persuadee in (persuadees if isinstance(persuadees, tuple) else [persuadees]) if personas else ():
        for warning in ignored_fields(personas, persuadee):
            complain(f"warning: {path}: {warning}")
    given = [
        (key, each) for key, value in scenario for each in (value if isinstance(value, tuple) else (value,))
    ]
    systems = [(key, each) for key, each in given if isinstance(each, System)]
    for key, system in systems:
        # Without being imported, a mistyped back end can only be told from a module by its likeness.
        word = system.parsed.prefix
        mistyped = system.kind is SpecKind.OWN and "." not in word and find_spec(word) is None
        if system.kind is SpecKind.UNKNOWN or (mistyped and get_close_matches(word, TYPED_KINDS)):
            place = read_yaml(path).place((key,))
            raise InputError(f'{place}: unknown back end "{word}". {suggest(word, TYPED_KINDS)}')
    for _, system in systems:
        if system.kind is SpecKind.OWN:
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


def _show_personas(path: Path, personas: Sequence[Persona], options: Options) -> None:
    from arena.cli.tables import print_table
    from arena.runner.persona_check import ignored_fields, preview

    for warning in ignored_fields(personas, options.persuadee):
        complain(f"warning: {path}: {warning}")
    if options.prompt:
        _print_prompt(personas[0])
    for persona in personas[:3] if options.preview else ():
        print_table(preview(persona, options.persuadee))


def _check_table(path: Path, options: Options) -> None:
    try:
        personas = load_personas([str(path)])
    except InvalidFields as error:
        hint = f"{path} was read as personas. To see how data is read: python -m arena.ingest data={path}"
        raise InvalidFields([*error.problems[:_MOST_PROBLEMS], hint]) from None
    facts = ", ".join(sorted({fact for persona in personas for fact in persona.facts})) or "none"
    print(terminal_safe(f"{path}: {len(personas):,} valid personas. Facts: {facts}."))
    _show_personas(path, personas, options)


def _check_file(path: Path, options: Options) -> None:
    from arena.catalog.judges import load_judge

    if holds_many(path):
        _check_table(path, options)
        return
    kind = _kind_of(path)
    persona = load_persona(path) if kind == "persona" else None
    if kind == "scenario":
        _check_scenario(path)
    elif kind == "judge":
        load_judge(path)
    print(terminal_safe(f"{path}: a valid {kind}."))
    if persona:
        _show_personas(path, [persona], options)


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    if path.is_file():
        return [path]
    folders = (path, path / "personas", path / "scenarios", path / "judges")
    if files := [file for folder in folders for file in yaml_files(folder) if file.stem != "prices"]:
        return files
    raise InputError(f"{path}: this folder holds no .yaml file.")


def _check_model(system: System, options: Options) -> int:
    from arena.cli.tables import print_note, print_table
    from arena.core.call_options import CallOptions
    from arena.llm.prices import price_list
    from arena.runner.model_check import check_model

    found = check_model(system, CallOptions(prices=options.prices, timeout=options.timeout, retries=2))
    if found.table.rows:
        print_table(found.table)
    for note in found.notes:
        print_note(note)
    if found.stop:
        complain(f"stopped: {found.stop}")
        return STOPPED
    cost = "is unknown: add the model to prices.yaml" if found.usd is None else f"was ${found.usd:.4f}"
    print_note(f"The cost {cost}. Prices are your own, or else those of {price_list()}.")
    failed = f"No usable answer to: {', '.join(found.failed)}. A run would count such calls as failures."
    print_note(failed if found.failed else f"{system.name} answered every shape of call.", "bold")
    return STOPPED if found.failed else 0


def _check(options: Options) -> int:
    if options.path is None and not options.model:
        raise InputError("give path=PATH to check files, or model=SPEC to check a model.")
    status = _check_files(options.path, options) if options.path else 0
    return status or max((_check_model(system, options) for system in options.model), default=0)


def _check_files(given: Path, options: Options) -> int:
    status = 0
    for path in _files(given.expanduser()):
        try:
            with user_code(allowed=options.run_code):
                _check_file(path, options)
        except CodeNotRun as code:
            print(
                terminal_safe(
                    f"{path}: valid as far as its code, {code}. To run that too, add run_code=true."
                )
            )
        except InputError as error:
            status = BAD_INPUT
            for problem in error.problems if isinstance(error, InvalidFields) else [str(error)]:
                complain(f"error: {problem}")
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(Options, _check, arguments)


if __name__ == "__main__":
    sys.exit(main())
