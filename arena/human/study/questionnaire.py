"""A researcher's own questions, from a YAML file."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from arena.catalog.yaml_files import read_yaml
from arena.core.frozen import COMMA_LIST, Frozen
from arena.human.study.steps import Card, Passage, Pick, Question, Step, Writing

QUESTIONNAIRE = "questionnaire"
MOST_WORDS = 200


class QuestionnaireItem(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")
    """Names the answer in answers.csv."""
    question: str = Field(min_length=1)
    """What the participant reads."""
    options: Annotated[tuple[str, ...], COMMA_LIST] = ()
    """Without options, the answer is free text."""
    required: bool = False

    def asked(self) -> Question:
        if not self.options:
            return Writing(self.id, self.question, MOST_WORDS, self.required)
        brief = len(self.options) <= 11 and all(len(option) <= 2 for option in self.options)
        options = {option: option for option in self.options}
        return Pick(self.id, self.question, options, in_a_row=brief, required=self.required)


class Questionnaire(Frozen):
    title: str = "A few questions about you"
    introduction: str = ""
    questions: tuple[QuestionnaireItem, ...] = Field(min_length=1)
    """A list, each with an id and a question."""

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        ids = [entry.id for entry in self.questions]
        if repeated := next((name for name in ids if ids.count(name) > 1), None):
            raise ValueError(f'two questions have the id "{repeated}". Rename one')
        return self


def load_questionnaire(path: Path) -> Step:
    form = read_yaml(path.expanduser()).as_model(Questionnaire)
    lead = [Passage("", form.introduction)] if form.introduction else []
    return Step(QUESTIONNAIRE, form.title, [Card(lead, [entry.asked() for entry in form.questions])])
