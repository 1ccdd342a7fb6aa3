"""One page of a study as data, and reading the form that it sends back. A step holds no truth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

from arena.core.call_path import digest
from arena.core.conversation import Utterance
from arena.core.threads import Post

Form = Mapping[str, str]
Answer = Mapping[str, Any]
"""By the name of the question."""
Answers = Mapping[str, Answer]
"""By the key of the step."""


@dataclass(frozen=True)
class Pick:
    """One of several options."""

    kind: ClassVar[str] = "pick"
    name: str
    prompt: str
    options: Mapping[str, str]
    hints: Mapping[str, str] = field(default_factory=dict)
    in_a_row: bool = False
    required: bool = True

    def read(self, form: Form) -> str | None:
        if form.get(self.name) in self.options:
            return form[self.name]
        if self.required or self.name in form:
            raise ValueError("Choose one of the options.")
        return None


@dataclass(frozen=True)
class Spread:
    """A weight for each option, which are read as probabilities in proportion."""

    kind: ClassVar[str] = "spread"
    START: ClassVar[int] = 1
    MOST: ClassVar[int] = 20
    name: str
    prompt: str
    options: Mapping[str, str]
    hints: Mapping[str, str] = field(default_factory=dict)

    def read(self, form: Form) -> dict[str, float]:
        allowed = {str(weight): weight for weight in range(self.MOST + 1)}
        try:
            weights = {option: allowed[form[f"{self.name}.{option}"]] for option in self.options}
        except KeyError:
            raise ValueError(f"Set each slider from 0 to {self.MOST}.") from None
        if not (total := sum(weights.values())):
            raise ValueError("Give at least one option some weight.")
        return {option: weight / total for option, weight in weights.items()}


def _cleaned(typed: str) -> str:
    return "".join(sign for sign in typed.replace("\r\n", "\n") if sign >= " " or sign in "\n\t").strip()


@dataclass(frozen=True)
class Writing:
    kind: ClassVar[str] = "writing"
    name: str
    prompt: str
    max_words: int
    required: bool = True

    @property
    def max_characters(self) -> int:
        """A word cap alone would let one endless word into a paid prompt."""
        return 20 * self.max_words

    def read(self, form: Form) -> str | None:
        text = _cleaned(form.get(self.name, ""))
        if (words := len(text.split())) > self.max_words:
            raise ValueError(f"That is {words} words. Shorten it to {self.max_words}.")
        if len(text) > self.max_characters:
            raise ValueError(f"Shorten it to {self.max_characters} characters.")
        if not text and self.required:
            raise ValueError("Write something here.")
        return text or None


Question = Pick | Spread | Writing


class Passage(NamedTuple):
    heading: str
    text: str
    voice: Literal["plain", "post", "persuader", "persuadee"] = "plain"
    folded: bool = False


class Card(NamedTuple):
    passages: Sequence[Passage] = ()
    questions: Sequence[Question] = ()


class Unacceptable(Exception):
    def __init__(self, problems: Mapping[str, str]) -> None:
        super().__init__(problems)
        self.problems = problems
        """By the name of the question."""


def stamp_of(key: str) -> str:
    """Names a step in its form. The key holds ids from the data, which could tell an answer."""
    return digest(key)


@dataclass(frozen=True)
class Step:
    key: str
    title: str
    cards: Sequence[Card]
    button: str = "Save and continue"
    one_card_at_a_time: bool = False
    """For cards with so many questions that together they would be too long for a phone."""

    @property
    def stamp(self) -> str:
        return stamp_of(self.key)

    def read(self, form: Form) -> Answer:
        answer: dict[str, Any] = {}
        problems: dict[str, str] = {}
        for question in (question for card in self.cards for question in card.questions):
            try:
                answer[question.name] = question.read(form)
            except ValueError as problem:
                problems[question.name] = str(problem)
        if problems:
            raise Unacceptable(problems)
        return answer


def repeats(form: Form, answer: Answer) -> bool:
    """Whether the form says just what a stored answer does, as after a double click."""
    try:
        return all(
            Spread(name, "", given).read(form) == given
            if isinstance(given, dict)
            else _cleaned(form.get(name, "")) == _cleaned(given or "")
            for name, given in answer.items()
        )
    except ValueError:
        return False


def transcript(
    post: Post, history: Sequence[Utterance] = (), persuader: str = "Challenger", persuadee: str = "Poster"
) -> Card:
    """The post, folded once it has been read, and what was said since."""
    names = {"persuader": persuader, "persuadee": persuadee}
    said = [Passage(names[each.speaker], each.text, each.speaker) for each in history]
    return Card([Passage(post.title, post.text, "post", folded=bool(history)), *said])
