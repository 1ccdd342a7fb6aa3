"""The scenarios that can be named, grouped by what they are for."""

from arena.catalog.folders import available
from arena.catalog.yaml_files import read_yaml

BY_PURPOSE = {
    "Hold conversations (the main job)": ("cmv", "demo", "planted"),
    "Give every system the same exam": ("bank", "yoked", "replay"),
    "Judge conversations": ("judge",),
    "Test a persuadee or a judge against people": ("fidelity", "calibrate", "judge_validation", "goemotions"),
    "Predict how real posters answered": ("perso_behavioral", "perso_cognitive"),
    "Persuade someone whose profile is hidden": ("psi_debate", "psi_counsel", "psi_request"),
    "Predict and improve an audience's response": (
        "pick_better",
        "response_level",
        "opinion_change",
        "rewrite",
        "write_for_level",
    ),
    "Check a trained model": ("truthfulness",),
}


def print_scenarios() -> None:
    paths = available("scenario")
    shipped = {name for names in BY_PURPOSE.values() for name in names}
    for purpose, names in (BY_PURPOSE | {"Your own": tuple(sorted(paths.keys() - shipped))}).items():
        if names:
            print(f"{purpose}:")
            for name in names:
                print(f"  {name:<18} {read_yaml(paths[name]).fields.get('description', '')}")
            print()
