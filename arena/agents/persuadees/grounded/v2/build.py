"""Version 2, with code or a model in each of its two roles."""

from collections.abc import Sequence

from arena.agents.persuadees.grounded.calibration import StrengthScale
from arena.agents.persuadees.grounded.v2.appraisal import Appraisal
from arena.agents.persuadees.grounded.v2.constants import Constants, shipped_constants
from arena.agents.persuadees.grounded.v2.model_roles import ModelAppraiser, ModelVoice
from arena.agents.persuadees.grounded.v2.persuadee import GroundedPersuadee
from arena.agents.persuadees.grounded.v2.phrasebook import phrasebook_identity
from arena.agents.persuadees.grounded.v2.plain_voice import PlainVoice
from arena.agents.persuadees.grounded.v2.reader import MessageReading, reader_identity
from arena.agents.persuadees.grounded.v2.small_roles import SmallAppraiser, SmallVoice
from arena.agents.resources import Resources
from arena.core.call_path import digest
from arena.core.calls import Model
from arena.core.conversation import Utterance
from arena.core.labels import APPEALS
from arena.core.persona import Persona


def identity() -> str:
    """Of the rules' constants, the reader and the phrases."""
    return digest(2, shipped_constants().identity, reader_identity(), phrasebook_identity())


def build(
    resources: Resources, model: Model | None, word_forks: bool, scale: StrengthScale | None = None
) -> GroundedPersuadee:
    constants = shipped_constants()
    resources.hashes["grounded persuadee"] = identity()
    if scale:
        constants = constants.with_values(model_strength=scale.model_dump())
    mind = GroundedPersuadee
    if resources.options.dry_run:
        constants, mind = _never_ending(constants), _WithoutReading
    if model is None:
        return mind(constants, PlainVoice())
    if model.reads_tokens:
        small = SmallAppraiser(resources, model, constants)
        return mind(constants, SmallVoice(resources, model), small, word_forks)
    appraiser = ModelAppraiser(resources, model, constants)
    return mind(constants, ModelVoice(resources, model), appraiser, word_forks)


def _never_ending(constants: Constants) -> Constants:
    """A dry run counts the calls of whole conversations, and nobody would sit through its filler."""
    unreachable = dict.fromkeys(constants.reverse_gap.value, 100.0)
    return constants.with_values(leaving=constants.leaving.value | {"at_most": 0.0}, reverse_gap=unreachable)


class _WithoutReading(GroundedPersuadee):
    """Reading a dry run's filler would take most of its time, and changes no call."""

    @staticmethod
    def _draft(persona: Persona, history: Sequence[Utterance], message: str) -> Appraisal:
        heard = dict.fromkeys(("sense", "opposition", "relevance", "substance", "novelty", "civility"), 1.0)
        rest = {
            "strength": 0.5,
            "pressure": 0.0,
            "appeals": dict.fromkeys(APPEALS, 0.0),
            "points": (message,),
        }
        return Appraisal(reading=MessageReading.model_validate(heard | rest), point=message)

    def _blind(self, persona: Persona, appraisals: Sequence[Appraisal]) -> None:
        return None
