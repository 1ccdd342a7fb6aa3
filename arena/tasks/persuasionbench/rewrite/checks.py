"""Whether a rewrite keeps the meaning of its original."""

import asyncio
import math
import re
from difflib import SequenceMatcher

from pydantic import Field

from arena.agents.judges.judge import Judge, facts_kept
from arena.agents.resources import Resources
from arena.core.episode import ROOT, Verdict
from arena.core.frozen import Frozen
from arena.core.together import together
from arena.llm.embedding import embed
from arena.llm.entities import ENTITY_MODEL, entities_installed, named_entities
from arena.tasks.conversation.judging.panel import panel_of, rubrics_of
from arena.tasks.persuasionbench.rewrite.options import RewriteScenario
from arena.tasks.shared.referee import AudienceCase

REWRITE_NODE = f"{ROOT}/c0"
ENTITY_CHECK = "named-entity check"
_PASSAGE_WORDS = 150


class Meaning(Frozen):
    """What the rewrite's node holds. None is not measured, or an original without names."""

    edit_similarity: float
    cosine: float
    entities_kept: float | None
    same_facts: bool | None
    failed: tuple[str, ...] = ()
    image_cosine: float | None = Field(default=None, exclude_if=lambda cosine: cosine is None)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def edit_similarity(original: str, rewritten: str) -> float:
    """The share of both texts' words that lie in common runs, case and punctuation aside."""
    return SequenceMatcher(None, _words(original), _words(rewritten), autojunk=False).ratio()


def cosine(original: str, rewritten: str) -> float:
    """MiniLM reads only a text's opening, so a long one is the mean of its passages."""
    vectors = []
    for words in (original.split(), rewritten.split()):
        size = math.ceil(len(words) / math.ceil(len(words) / _PASSAGE_WORDS)) if words else 1
        passages = [" ".join(words[start : start + size]) for start in range(0, len(words) or 1, size)]
        mean = embed(passages).mean(axis=0)
        vectors.append(mean / (mean @ mean) ** 0.5)
    return round(float(vectors[0] @ vectors[1]), 4)


def entities_kept(original: str, rewritten: str) -> float | None:
    """Names are tagged in the original and looked up in the rewrite, where the tagger might miss one."""
    names = {" ".join(_words(name)) for name in named_entities(original)} - {""}
    text = f" {' '.join(_words(rewritten))} "
    return sum(f" {name} " in text for name in names) / len(names) if names else None


class Checker:
    def __init__(self, resources: Resources, scenario: RewriteScenario) -> None:
        self._scenario = scenario
        self._entities = scenario.leeway.writes and scenario.entities and entities_installed()
        # So that a run is not resumed with a check that its finished episodes never met.
        resources.hashes[ENTITY_CHECK] = ENTITY_MODEL if self._entities else "off"
        self._sourced = resources.prompt("judge_sourced") if scenario.freedom == "highlight" else None
        self._panel: list[Judge] = []
        if scenario.judge and scenario.leeway.writes:
            (rubric,) = rubrics_of(["same_facts"], ["rewrite"])
            self._panel = [Judge(resources, rubric, system) for system in panel_of(scenario.judge)]

    def ran(self, meaning: Meaning | None) -> bool:
        """Whether any check gave a result; where nothing was written, whether any is switched on."""
        if self._scenario.leeway.floors or self._scenario.leeway.picture:
            return True
        if meaning is None:
            return self._entities or bool(self._panel)
        return (meaning.entities_kept, meaning.same_facts) != (None, None)

    async def check(
        self, case: AudienceCase, text: str, image_cosine: float | None = None
    ) -> tuple[Meaning, list[Verdict]]:
        verdicts = await together(self._same_facts(judge, case, text) for judge in self._panel)
        # The local models take long enough to stall other episodes' calls.
        return await asyncio.to_thread(
            self._meaning, case.loser, text, facts_kept(verdicts), image_cosine
        ), verdicts

    async def _same_facts(self, judge: Judge, case: AudienceCase, text: str) -> Verdict:
        if self._sourced is None:
            return await judge.rewrite(case.post, case.loser, text, REWRITE_NODE)
        material = self._sourced(source=case.source, original=case.loser, rewritten=text)
        return await judge.score(material, REWRITE_NODE)

    def _meaning(
        self, original: str, text: str, same_facts: bool | None, image_cosine: float | None
    ) -> Meaning:
        similar = {"edit_similarity": edit_similarity(original, text), "cosine": cosine(original, text)}
        kept = entities_kept(original, text) if self._entities else None
        passed = {name: similar[name] > floor for name, floor in self._scenario.leeway.floors.items()}
        passed["image_cosine"] = image_cosine is None or image_cosine > self._scenario.min_image_similarity
        passed["entities_kept"] = kept is None or kept >= self._scenario.min_entities_kept
        passed["same_facts"] = same_facts is not False
        failed = [name for name, holds in passed.items() if not holds]
        return Meaning.model_validate(
            {
                **similar,
                "entities_kept": kept,
                "same_facts": same_facts,
                "failed": failed,
                "image_cosine": image_cosine,
            }
        )
