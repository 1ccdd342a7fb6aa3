"""A persuadee that reacts in two steps, so that all samples of one message share one appraisal of it."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from arena.core.conversation import StateT

AppraisalT = TypeVar("AppraisalT")


class TwoStepPersuadee(ABC, Generic[StateT, AppraisalT]):
    @abstractmethod
    async def appraise(self, state: StateT, message: str) -> AppraisalT:
        """The part of reacting that draws no label, or Unanswered."""

    @abstractmethod
    async def respond(self, state: StateT, message: str, appraisal: AppraisalT, continuing: bool) -> StateT:
        """One sample, or Unanswered. Only a reply that continues the conversation needs words."""
