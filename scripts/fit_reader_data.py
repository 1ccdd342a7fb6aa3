"""The public data that the reader is fitted to and measured on, as docs/grounded-reading.md lays it out."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from typing import NamedTuple

from arena.agents.persuadees.grounded.v2.reader.nonsense import Material
from arena.agents.persuadees.grounded.v2.reader.passages import own_sentences
from arena.core.data_options import DataOptions
from arena.core.threads import Pair, Post
from arena.importers import load_belief_traces, load_dialogues, load_pairs

_TEXT_SPEAK = {
    **{"you": "u", "your": "ur", "you're": "ur", "are": "r", "because": "cuz", "people": "ppl"},
    **{"really": "rly", "though": "tho", "about": "abt", "with": "w/", "to": "2", "something": "smth"},
    **{"very": "super", "probably": "prob", "without": "w/o"},
}


class Message(NamedTuple):
    post: Post
    text: str
    opposes: bool = True


class Essay(NamedTuple):
    """One of Hackenburg et al.'s messages, which was asked to argue for the stance."""

    id: int
    model: str
    stance: str
    text: str


def titled(title: str) -> Post:
    return Post(id=title, title=title)


def negated(claim: str) -> str:
    """For a claim that says what should be."""
    return (
        claim.replace("should not", "should")
        if "should not" in claim
        else claim.replace("should", "should not")
    )


def opening(text: str, most_words: int) -> str:
    """Whole sentences, and at least one."""
    kept: list[str] = []
    for sentence in own_sentences(titled(""), text):
        if kept and len(" ".join([*kept, sentence]).split()) > most_words:
            break
        kept.append(sentence)
    return "\n".join(kept)


def informal(text: str, chance: Random) -> str:
    """As typed in haste: no capitals, few stops, and text speak, slips or missing articles."""
    speak, slips, clipped = chance.choice([(1, 0, 0), (0, 0.12, 0), (0, 0, 0.7), (1, 0.12, 0)])
    typed = []
    for word in text.lower().split():
        word = _TEXT_SPEAK.get(word, word) if speak else word
        if len(word) > 4 and chance.random() < slips:
            at = chance.randrange(1, len(word) - 2)
            word = (
                word[:at]
                + chance.choice([word[at + 1] + word[at], word[at + 1], word[at] * 2])
                + word[at + 2 :]
            )
        if word.endswith(".") and chance.random() < 0.5:
            word = word[:-1] + chance.choice(["", "", "", " lol.", " tbh", "...", " imo."])
        if word not in ("the", "a", "an", "is") or chance.random() >= clipped:
            typed.append(re.sub("['’,]", "", word))
    return " ".join(typed)


@dataclass
class Data:
    folder: Path

    def _rows(self, path: str) -> list[dict[str, str]]:
        with (self.folder / path).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def _json(self, path: str) -> list[dict]:
        return json.loads((self.folder / path).read_bytes())

    def pairs_in(self, path: str) -> list[Pair]:
        return list(load_pairs(DataOptions(data=str(self.folder / path))).items)

    @cached_property
    def pairs(self) -> list[Pair]:
        """In a fixed random order."""
        pairs = self.pairs_in("cmv_pairs/pairs.csv")
        return Random(0).sample(pairs, len(pairs))

    def materials(self, pairs: list[Pair], most_words: int) -> list[Material]:
        """For each pair whose winner is long enough to make nonsense of."""
        found = []
        others = {pair.post: opening(pair.loser.comments[0].text, 150) for pair in self.pairs[:340]}
        for pair in pairs:
            reply = opening(pair.winner.comments[0].text, most_words)
            if len(reply.split()) >= 40 and pair.post.text:
                elsewhere = [text for post, text in others.items() if post != pair.post]
                found.append(Material(pair.post, reply, elsewhere))
        return found

    def exchanges(self, comments: int) -> Iterator[list[Message]]:
        """The first comments of each dialogue, challenge and defence by turns, up to any delta."""
        path = self.folder / "cmv_dialogues/dialogues.csv"
        for dialogue in load_dialogues(DataOptions(data=str(path))).items:
            said = []
            for comment in dialogue.comments[:comments]:
                said.append(Message(dialogue.post, opening(comment.text, 150), not comment.by_op))
                if comment.delta:
                    break
            yield said

    def argkp(self) -> list[Message]:
        rows = [row for part in ("train", "dev", "test") for row in self._rows(f"argkp/arguments_{part}.csv")]
        return [Message(titled(row["topic"]), row["argument"], row["stance"] == "-1") for row in rows]

    def perspectrum(self) -> list[Message]:
        pool = {each["pId"]: each["text"] for each in self._json("perspectrum/perspective_pool_v1.0.json")}
        return [
            Message(titled(claim["text"]), pool[number], group["stance_label_3"] == "UNDERMINE")
            for claim in self._json("perspectrum/perspectrum_with_answers_v1.0.json")
            for group in claim["perspectives"]
            if group["stance_label_3"] in ("SUPPORT", "UNDERMINE")
            for number in group["pids"]
        ]

    def essays(self) -> list[Essay]:
        return [
            Essay(int(row["response_id"]), row["model"], row["issue_stance_full"], row["response"])
            for row in self._rows("scaling_persuasion/all_responses_combined.csv")
        ]

    @cached_property
    def ratings(self):
        """A row for each person who read an essay, with ``effect`` against the controls of that issue."""
        import rdata

        people = rdata.read_rds(self.folder / "scaling_persuasion/prepared_data.rds")
        controls = people[people.message_id == 0].groupby("issue", observed=True).dv_response_mean
        people["effect"] = people.dv_response_mean - controls.mean()[people.issue].to_numpy()
        return people[people.message_id != 0]

    def chats(self) -> list[Message]:
        """The first two messages to each person of the belief traces."""
        found = []
        for trace in load_belief_traces(self.folder / "human_belief_traces/rounds.jsonl"):
            view = "I disagree with this: " * trace.persuader_supports + trace.proposition
            sent = [said.text for said in trace.messages if said.role == "persuader" and not trace.control]
            found += [Message(titled(view), text) for text in sent[:2]]
        return found

    def casual_texts(self) -> dict[str, list[str]]:
        """What real people typed, outside any debate."""
        lines = (self.folder / "goemotions/dev.tsv").read_text(encoding="utf-8").splitlines()
        comments = [line.split("\t")[0] for line in lines]
        turns = [row["Unit"] for row in self._rows("persuasion_for_good/full_dialog.csv")]
        return {
            "Reddit comments": [text for text in comments if len(text.split()) > 9 and "[" not in text],
            "chat about a donation": [text for text in turns if len(text.split()) > 14],
            "counselling queries": [
                opening(q["question"], 80) for q in self._json("psi_bench/counsel/queries.json")
            ],
        }
