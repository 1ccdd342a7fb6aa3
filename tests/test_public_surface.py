"""A release is a promise: a line of public_surface.txt may never go. New lines are added on purpose."""

import hashlib
import inspect
from pathlib import Path

from pydantic import BaseModel

import arena
from scripts import write_reference as reference
from tests.support.stored_runs import stored_files, stored_names

PINNED = Path(__file__).with_name("public_surface.txt")
STORED_NAMES = Path(__file__).with_name("stored_names.txt").read_text(encoding="utf-8").splitlines()


def members(name, value):
    yield name
    if inspect.isfunction(value):
        yield from (
            f"{name}({index}: {each})" for index, each in enumerate(inspect.signature(value).parameters)
        )
    elif inspect.isclass(value):
        fields = (
            value.model_fields if issubclass(value, BaseModel) else getattr(value, "__dataclass_fields__", ())
        )
        own = (each for each in vars(value) if not each.startswith(("_", "model_")))
        yield from (f"{name}.{each}" for each in (*fields, *own))


def surface():
    lines = set()
    for module, names in reference.public_names().items():
        for name, value in names.items():
            lines |= set(members(f"{module}.{name}", value))
    models = {f"arena.{name}": options for name, options in reference.command_options().items()}
    models |= {f"scenario={name}": type(scenario) for name, scenario in reference.scenarios().items()}
    models |= {f"file {name}": model for name, model in reference.WRITTEN_FILES.items()}
    models |= {
        f"stored {model.__name__}": model for group in reference.STORED_FILES.values() for model in group
    }
    for name, model in models.items():
        shared = (
            reference.Scenario.model_fields if name.startswith("scenario=") and name != "scenario=cmv" else ()
        )
        lines |= {name, *(f"{name} {key}" for key in model.model_fields if key not in shared)}
    return lines


def test_the_public_surface_is_the_pinned_one():
    pinned = set(PINNED.read_text(encoding="utf-8").splitlines())
    assert sorted(pinned - surface()) == [], "these were released, and must keep working"
    assert sorted(surface() - pinned) == [], "these are new: add them to public_surface.txt if they are meant"


def test_every_released_prompt_is_still_there_byte_for_byte():
    """Stored calls are found by their prompt's text. A better prompt is a new file beside the old one."""
    prompts = {
        f"prompt {path.stem} {hashlib.sha256(path.read_bytes()).hexdigest()[:16]}"
        for path in Path(arena.__file__).parent.rglob("*.j2")
    }
    assert sorted({line for line in STORED_NAMES if line.startswith("prompt ")} - prompts) == []


def test_every_released_metric_table_and_column_is_in_a_stored_run():
    """test_stored_formats.py then has today's code write each of them again."""
    pinned = {line for line in STORED_NAMES if not line.startswith("prompt ")}
    assert pinned == set(stored_names(stored_files()))


def test_the_reference_page_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.reference(), (
        "run scripts/write_reference.py"
    )
