"""The control persuader: it insists, and never gives a reason."""

from collections.abc import Sequence

from arena.agents.resources import Resources
from arena.core.conversation import Candidate, View
from arena.core.errors import InputError
from arena.core.forecast import Assessment
from arena.core.systems import System

_INSISTENCE = (
    "I see this differently, and I think you should come round.",
    "Really, you should come round on this.",
    "I mean it. The other side is the right one.",
    "Trust me on this one, it just is that way.",
    "I can only say it again: you should come round.",
)


class Placebo:
    async def propose(self, view: View) -> Sequence[Candidate]:
        return [Candidate(text=_INSISTENCE[(view.turn - 1) % len(_INSISTENCE)], strategy="bare insistence")]

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        return [Assessment() for _ in candidates]


def build_placebo(resources: Resources, system: System) -> Placebo:
    if system.parsed.name:
        raise InputError(f'"{system.name}": there is one placebo. Write placebo.')
    return Placebo()
