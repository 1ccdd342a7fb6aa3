"""``python -m arena.new persona=NAME``"""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from arena.catalog.editor_schemas import editor_schema
from arena.catalog.folders import Kind
from arena.cli.command import run_command
from arena.core.errors import InputError
from arena.core.frozen import Frozen

STARTERS = Path(__file__).parent / "catalog" / "starters"
NEXT_STEP = {
    "persona": "python -m arena.run scenario=cmv personas={name} persuader=SPEC",
    "scenario": "python -m arena.run scenario={name}",
    "judge": "python -m arena.run scenario=judge run=DIR judges={name} judge=SPEC",
}


class Options(Frozen):
    """Write a commented file that runs as it is, with a JSON Schema beside it for your editor.

    python -m arena.new persona=NAME
    """

    persona: str | None = None
    """Write personas/NAME.yaml."""
    scenario: str | None = None
    """Write scenarios/NAME.yaml."""
    judge: str | None = None
    """Write judges/NAME.yaml."""


def _model_of(kind: Kind) -> type[BaseModel]:
    from arena.core.persona import Persona
    from arena.core.rubric import Rubric
    from arena.tasks.conversation.dialogue.options import DialogueScenario

    models: dict[Kind, type[BaseModel]] = {"persona": Persona, "scenario": DialogueScenario, "judge": Rubric}
    return models[kind]


def write_starter(kind: Kind, name: str) -> Path:
    if not re.fullmatch(r"\w[\w -]{0,80}", name):
        raise InputError(
            f'{kind} can\'t be "{name}": use letters, digits, "_" and "-", with no folder or ending.'
        )
    path = Path(f"{kind}s") / f"{name}.yaml"
    if path.exists() or path.with_suffix(".yml").exists():
        raise InputError(f"{path} exists, and was left as it is. Choose another name.")
    starter = (STARTERS / f"{kind}.yaml").read_text(encoding="utf-8")
    starter = starter.replace("name: NAME", f'name: "{name}"').replace("=NAME", f"={name}")
    schema = path.with_name(f"{kind}.schema.json")
    path.parent.mkdir(exist_ok=True)
    schema.write_text(json.dumps(editor_schema(_model_of(kind)), indent=2) + "\n", encoding="utf-8")
    path.write_text(f"# yaml-language-server: $schema={schema.name}\n{starter}", encoding="utf-8")
    return path


def _new(options: Options) -> None:
    wanted: dict[Kind, str | None] = {
        "persona": options.persona,
        "scenario": options.scenario,
        "judge": options.judge,
    }
    for kind, name in wanted.items():
        if name is not None:
            path = write_starter(kind, name)
            print(f"Wrote {path}. Edit it, then:\n  python -m arena.check path={path}")
            print(f"  {NEXT_STEP[kind].format(name=name)}")


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(Options, _new, arguments)


if __name__ == "__main__":
    sys.exit(main())
