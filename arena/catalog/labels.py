"""Loading a file of labels."""

from pathlib import Path

from arena.catalog.validation import validate
from arena.catalog.yaml_files import read_yaml
from arena.core.errors import InputError
from arena.core.labels import LabelSet


def load_labels(path: Path) -> LabelSet:
    document = read_yaml(path.expanduser())
    label_set = validate(LabelSet, document.fields, document.place, noun="field")
    if not label_set.own:
        raise InputError(f"{path}: it names no labels. Write such as emotion: {{anger: GLOSS, joy: GLOSS}}.")
    return label_set
