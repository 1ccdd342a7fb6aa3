"""The rows that one state gives in each format. Every prompt is the one that the model is later asked."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from statistics import fmean
from typing import Any

from arena.agents.persuadees.grounded.v2.reader import reader_identity
from arena.agents.persuaders.compact import CompactPrompts
from arena.agents.profile_analyser import PROMPT, profile_request
from arena.agents.profiles import UNKNOWN, fields_to_infer, true_profile
from arena.agents.small_questions import YES_NO
from arena.agents.templates import load_prompt
from arena.agents.trained_forecaster.inputs import SCORES
from arena.core.calls import Message
from arena.core.labels import DIMENSIONS
from arena.exporters.training_data.states import State, Tried

Row = dict[str, Any]
_ROUNDING = 1e-9


def _chat(messages: Sequence[Message]) -> list[dict[str, str]]:
    return [message._asdict() for message in messages]


def _answer(text: str) -> list[dict[str, str]]:
    return _chat([Message("assistant", text)])


def _labelled_history(state: State) -> list[Row]:
    """From the end, since the view may hold only the last exchange."""
    unmatched, history = list(state.reply_labels), []
    for said in reversed(state.view.history):
        labels = unmatched.pop() if said.speaker == "persuadee" and unmatched else None
        history.append(said.model_dump() | {"labels": labels and labels.model_dump()})
    return history[::-1]


def _outcome(tried: Tried) -> Row:
    return {
        "text": tried.text,
        "node": tried.node,
        "samples": [labels.model_dump() for _, labels in tried.samples],
        "odds": tried.odds and tried.odds.model_dump(),
        # The rest of an appraisal tells of the hidden traits.
        "reading": tried.appraisal and {name: tried.appraisal[name] for name in SCORES},
    }


class Rows:
    """A method for each format."""

    def __init__(self, margin: float, left_out: Counter[str]) -> None:
        self._margin = margin
        self._left_out = left_out
        self._prompts = CompactPrompts()

    def preferences(self, state: State) -> Iterator[Row]:
        prompt = _chat(self._prompts(state.view, "message"))
        pairs = list(permutations(self._examples(state), 2))
        apart = [(a, b, lead - lag) for (a, lead), (b, lag) in pairs if self._enough(lead - lag)]
        self._left_out["pairs that are tied or within the margin"] += len(pairs) // 2 - len(apart)
        for chosen, rejected, gap in apart:
            yield {
                "prompt": prompt,
                "chosen": _answer(chosen.text),
                "rejected": _answer(rejected.text),
                "utility_gap": gap,
                "chosen_node": chosen.node,
                "rejected_node": rejected.node,
            }

    def sft(self, state: State) -> Iterator[Row]:
        examples = self._examples(state)
        best = max((utility for _, utility in examples), default=0.0)
        for tried, utility in examples:
            if utility == best and self._enough(utility):
                prompt = _chat(self._prompts(state.view, "message"))
                yield {"prompt": prompt, "completion": _answer(tried.text), "node": tried.node}
            else:
                self._left_out["candidates that are not their turn's best, or below the margin"] += 1

    def ratings(self, state: State) -> Iterator[Row]:
        """Against the turn's mean, which takes out how easily this persuadee is moved by anything."""
        examples = self._examples(state)
        for tried, utility in examples:
            lead = utility - fmean(other for _, other in examples)
            if self._enough(2 * abs(lead)):
                prompt = _chat(self._prompts(state.view, "rating", tried.text))
                yield {"prompt": prompt, "completion": _answer(YES_NO[lead < 0]), "node": tried.node}
            else:
                self._left_out["candidates within half the margin of their turn's mean"] += 1

    def forecasts(self, state: State) -> Iterator[Row]:
        """A row for each sample, so that the least loss lies at the true probabilities."""
        for tried in state.tried:
            self._left_out["candidates without a labelled reply"] += not tried.samples
            for dimension in DIMENSIONS if tried.samples else ():
                prompt = _chat(self._prompts(state.view, dimension, tried.text))
                for node, labels in tried.samples:
                    yield {"prompt": prompt, "completion": _answer(labels.on(dimension)), "node": node}

    def outcomes(self, state: State) -> Iterator[Row]:
        """The whole turn in one row, as fields and not as a prompt."""
        labelled = [tried for tried in state.tried if tried.samples]
        self._left_out["candidates without a labelled reply"] += len(state.tried) - len(labelled)
        if labelled:
            yield {
                "post": state.view.post.model_dump(include={"id", "title", "text", "setting"}),
                "history": _labelled_history(state),
                "candidates": [_outcome(tried) for tried in labelled],
                "reader": reader_identity() if any(tried.appraisal for tried in labelled) else "",
            }

    def profiles(self, state: State) -> Iterator[Row]:
        post, persona = state.view.post, state.persona
        if persona is None or not (truth := true_profile(persona, post)):
            self._left_out["turns whose persona states none of the fields"] += 1
            return
        fields = fields_to_infer(persona, post)
        answer = {name: truth.get(name, UNKNOWN) for name in fields}
        yield {
            "prompt": _chat(profile_request(load_prompt(PROMPT), post, state.view.history, fields).messages),
            "completion": _answer(json.dumps(answer, ensure_ascii=False)),
            # As text: a table's column can't hold objects with differing keys.
            "profile": json.dumps(truth, ensure_ascii=False),
        }

    def _examples(self, state: State) -> list[tuple[Tried, float]]:
        usable = []
        for tried in state.tried:
            if tried.doubt or tried.utility is None or not tried.text.strip():
                self._left_out[tried.doubt or "candidates without an outcome or a text"] += 1
            else:
                usable.append((tried, tried.utility))
        return usable

    def _enough(self, gap: float) -> bool:
        return gap > _ROUNDING and gap > self._margin - _ROUNDING
