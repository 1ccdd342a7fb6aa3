"""From a SPEC to a persuader or a persuadee. An agent's module is imported when it is asked for."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from arena.agents.own_classes import build_own
from arena.agents.persuadees.grounded import build_grounded
from arena.agents.persuadees.grounded.calibration import scale_for
from arena.agents.resources import Resources
from arena.core.call_path import digest
from arena.core.calls import Model
from arena.core.conversation import Persuadee, Persuader
from arena.core.errors import InputError
from arena.core.labels import labels_in_force
from arena.core.manifest import persuadee_key
from arena.core.persuadee_options import PersuadeeOptions
from arena.core.spec import Kind
from arena.core.systems import System

# Each is called with the resources and the system. A model of any other kind gets the last.
_PERSUADERS = {
    Kind.PLACEBO: "persuaders.placebo:build_placebo",
    Kind.PLANTED: "planted.build:build_persuader",
    Kind.BASELINE: "baselines:build_baseline",
    Kind.HF: "persuaders.compact:CompactPersuader",
    Kind.FORECASTER: "trained_forecaster.persuader:TrainedForecaster",
    Kind.LOCAL: "persuaders.small:SmallPersuader",
    None: "persuaders.model:ModelPersuader",
}
_PERSUADEES = {
    Kind.PLANTED: "planted.build:build_persuadee",
    None: "persuadees.role_player:RolePlayer",
}
_BUILT_IN_LABELS_ONLY = (Kind.PLANTED, Kind.LOCAL, Kind.HF, Kind.FORECASTER)


def build_persuader(resources: Resources, system: System) -> Persuader:
    if system.kind is Kind.GROUNDED:
        raise InputError(f'"{system.name}" can only be the persuadee. Write persuadee={system.name}.')
    with resources.of(system) as own:
        persuader: Persuader = _build(_PERSUADERS, own, system, "persuader", ("propose", "assess"))
    return persuader


def build_persuadee(resources: Resources, system: System, options: PersuadeeOptions) -> Persuadee[Any]:
    """It also records the hash that identifies this persuadee, and so its fidelity card."""
    if system.kind.value.entrant != "tested" or system.kind is Kind.FORECASTER:
        raise InputError(f'"{system.name}" can\'t be the persuadee. Use a model, or persuadee=grounded.')
    own, scale = resources.apart(), scale_for(system, options)
    with own.of(system) as prompted:
        if system.kind is Kind.GROUNDED:
            _refuse_own_labels(system, "persuadee")
            persuadee = build_grounded(prompted, system, options, scale)
        else:
            persuadee = _build(_PERSUADEES, prompted, system, "persuadee", ("start", "react"))
    identity = digest(system.parsed.public, system.parameters, own.hashes)
    resources.hashes |= own.hashes | {persuadee_key(system.name): identity}
    return persuadee


def _build(
    builders: dict[Kind | None, str], resources: Resources, system: System, role: str, methods: Sequence[str]
) -> Any:
    if system.kind in builders and system.kind in _BUILT_IN_LABELS_ONLY:
        _refuse_own_labels(system, role)
    if system.kind is Kind.OWN and system.parsed.is_agent:
        agent = build_own(system, role, methods, Models(resources, role))
    else:
        module, name = builders.get(system.kind, builders[None]).split(":")
        agent = getattr(import_module(f"arena.agents.{module}"), name)(resources, system)
    if not getattr(agent, "takes_own_labels", True):
        _refuse_own_labels(system, role)
    return agent


def _refuse_own_labels(system: System, role: str) -> None:
    if replaced := labels_in_force().own:
        raise InputError(
            f'"{system.name}" knows only the built-in labels, and labels= replaces {" and ".join(replaced)}. '
            f"Use a served model, such as {role}=openai:NAME, or leave out labels=."
        )


class Models:
    """The run's models and built-in agents. A class of yours gets it by taking an argument ``models``.

    Ask for them when your class is built. Their calls are logged, replayed and budgeted like any other.
    """

    def __init__(self, resources: Resources, role: str) -> None:
        self._resources, self._role = resources.booked_as(role), role

    def model(self, spec: str | System) -> Model:
        """A language model, for ``arena.say_text`` or for its own ``complete(request)``."""
        return self._resources.model(System.model_validate(spec), self._role)

    def persuader(self, spec: str | System) -> Persuader:
        """The persuader that ``persuader=SPEC`` would give, to wrap."""
        return build_persuader(self._resources, System.model_validate(spec))

    def persuadee(self, spec: str | System) -> Persuadee[Any]:
        """A persuadee to try messages on. It shares no state with the run's own."""
        return build_persuadee(self._resources, System.model_validate(spec), PersuadeeOptions())
