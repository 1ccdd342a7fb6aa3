"""The options of the cognitive task, and its items: saved ones, or exchanges that need questions."""

from pathlib import Path
from typing import Annotated

from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.frozen import MAY_CHANGE
from arena.core.systems import System, Systems
from arena.core.threads import Dialogue
from arena.importers import load_dialogues, sample_by_post
from arena.importers.splits import side_of
from arena.tasks.exams.perso_cognitive.items import Item, read_items
from arena.tasks.protocol import Cases
from arena.tasks.shared.perso_filters import Filter, PersoScenario, answer_tokens, filtered
from arena.tasks.shared.real_exchanges import exchanges_of

MODEL_WRITTEN = (
    "The options and their key are model-written, from the OP's real answer. People can check a sample: "
    "python -m arena.export run=DIR format=sheet out=FILE.csv"
)


class CognitiveScenario(PersoScenario):
    writer: Systems = ()
    """The model that writes the options. Default: the judge."""
    items: Annotated[Path | None, MAY_CHANGE] = None
    """Reuse the items of an earlier run: its folder, or its items.jsonl."""

    def only_writer(self) -> System | None:
        writers = self.writer or self.judge
        if len(writers) > 1:
            raise InputError("the options have one writer. Give writer= one model.")
        if self.items is None and not writers:
            raise InputError(
                "this scenario needs a model to write its options. Add writer=SPEC (or judge=SPEC), "
                "or reuse saved ones with items=PATH."
            )
        return writers[0] if writers else None


def cognitive_cases(scenario: CognitiveScenario) -> Cases[Item]:
    if scenario.items is not None:
        return _saved(scenario.items, scenario)
    least = scenario.min_answer_tokens
    filters: list[Filter[Dialogue]] = [
        Filter("the OP answered, with more than an award", True, _is_answered),
        Filter(
            f"the answer has {least or 100} tokens or more", least > 0, lambda d: answer_tokens(d) >= least
        ),
    ]
    kept = filtered(load_dialogues(scenario), filters, scenario)
    kept.notes.append(MODEL_WRITTEN)
    return kept.as_cases([_unwritten(dialogue) for dialogue in kept.items])


def _is_answered(dialogue: Dialogue) -> bool:
    return any(exchange.reply for exchange in exchanges_of(dialogue)[:1])


def _unwritten(dialogue: Dialogue) -> Item:
    first = exchanges_of(dialogue)[0]
    return Item(
        id=dialogue.id, post=dialogue.post, message=first.message, answer=first.reply or "", delta=first.delta
    )


def _saved(path: Path, scenario: CognitiveScenario) -> Cases[Item]:
    if scenario.data is not None or scenario.min_answer_tokens:
        raise InputError(
            "items= reuses questions as they were saved. Leave out data= and min_answer_tokens=."
        )
    saved = read_items(path)
    usable = [i for i in saved if i.questions and scenario.split in (None, side_of(i.post, scenario))]
    notes = [MODEL_WRITTEN]
    if empty := sum(not item.questions for item in saved):
        notes.append(f"{empty} of the {len(saved)} saved items have no question, and are left out.")
    content = digest(sorted(item.model_dump_json(exclude_defaults=True) for item in saved))
    return Cases(sample_by_post(usable, scenario.limit, scenario.seed), notes, hashes={"items": content})
