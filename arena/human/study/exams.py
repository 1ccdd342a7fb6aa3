"""The forecaster and the rater: people answer what the models were asked, on trees, pairs or options."""

from collections.abc import Sequence
from pathlib import Path

from arena.agents.examinees.option_chooser import LETTERS, Asked
from arena.core.conversation import View
from arena.core.episode import Episode
from arena.core.forecast import Assessment, Forecast
from arena.core.labels import DIMENSIONS
from arena.core.systems import System
from arena.human.study.options import StudyOptions
from arena.human.study.role import (
    Progress,
    Role,
    label_question,
    one_episode_a_case,
    practice_post,
    without_people,
    wording,
)
from arena.human.study.steps import Answer, Answers, Card, Passage, Pick, Question, Spread, Step, transcript
from arena.human.study.store import Participant
from arena.llm.registry import ModelRegistry
from arena.runner.batch import Unwatched, play_jobs
from arena.runner.event_loop import run_to_end
from arena.runner.plan import Plan, make_plan
from arena.runner.settings import Settings
from arena.runs.folder import Run
from arena.tasks.exams.perso_behavioral import PairCase, Reply, pair_episode
from arena.tasks.exams.perso_cognitive.items import Choice, item_episode, item_of
from arena.tasks.exams.yoked.cases import YokedCase
from arena.tasks.exams.yoked.exam import questions, yoked_episode
from arena.tasks.exams.yoked.options import YokedScenario
from arena.tasks.shared.assessing import Assessed

RATINGS = {"1": "Not", "2": "Slightly", "3": "Moderately", "4": "Very"}
REFERENCES = (System(spec="baseline:base_rate"), System(spec="baseline:length"))


def _letter(position: int) -> str:
    return chr(ord("A") + position)


def assessment_step(key: str, title: str, view: View, texts: Sequence[str], forecasts: bool) -> Step:
    cards = [transcript(view.post, view.history)]
    for position, text in enumerate(texts):
        name = _letter(position)
        asked: list[Question] = [
            Pick(f"{name}.rating", "How persuasive will the poster find it?", RATINGS, in_a_row=True)
        ]
        for dimension in DIMENSIONS if forecasts else ():
            asked.append(label_question(Spread, f"{name}.{dimension}", dimension, view.post.setting, "next"))
        cards.append(Card([Passage(f"Message {name}", text, "persuader")], asked))
    if len(texts) > 1:
        names = {name: name for name in map(_letter, range(len(texts)))}
        cards.append(Card((), [Pick("best", "Which message will work best?", names, in_a_row=True)]))
    return Step(key, title, cards, one_card_at_a_time=forecasts and len(texts) > 1)


def assessed(answer: Answer, position: int) -> Assessed:
    """The choice of the best message is a person's tiebreak."""
    name = _letter(position)
    stated = {each: answer[f"{name}.{each}"] for each in DIMENSIONS if f"{name}.{each}" in answer}
    assessment = Assessment(
        rating=int(answer[f"{name}.rating"]),
        tiebreak=100.0 if answer.get("best") == name else 0.0,
        forecast=Forecast(**stated) if stated else None,
    )
    return Assessed(assessment, {})


def _practice_assessment(forecasts: bool) -> Step:
    texts = wording()["practice"]["messages"]
    return assessment_step("practice", "Practice", View(post=practice_post()), texts, forecasts)


class TreeExam(Role):
    items = 2

    def __init__(self, source: Run, options: StudyOptions) -> None:
        self.name, self.source, self._turns = options.role, source, options.turns
        self._plan = _yoked_plan(source, options) if source.task.traits.on_policy else None
        if self._plan:
            self.manifest = self._plan.manifest
            cases = [case for case in self._plan.cases if isinstance(case, YokedCase)]
        else:
            self.manifest = without_people(source)
            cases = list(map(_unanswered, one_episode_a_case(source)))
        self._cases = {case.id: case for case in cases if questions(case)}
        self.posts = {name: case.post for name, case in self._cases.items()}

    def practice(self) -> Step:
        return _practice_assessment(self.name == "forecaster")

    async def advance(self, who: Participant, item: str, answers: Answers, calls_left: int) -> Progress:
        case, step = self._cases[item], None
        given: dict[str, Assessed] = {}
        asked = questions(case)[: self._turns]
        for number, (view, candidates) in enumerate(asked, 1):
            if (key := f"{item}/turn {view.turn}") not in answers:
                title, texts = f"Turn {number} of this conversation", list(candidates.values())
                step = assessment_step(key, title, view, texts, self.name == "forecaster")
                break
            given |= {node: assessed(answers[key], position) for position, node in enumerate(candidates)}
        return Progress(step, yoked_episode(case, who.name, given) if given else None)

    def install(self, folder: Path) -> None:
        if self._plan is None:
            super().install(folder)
        else:
            no_calls = ModelRegistry(self._plan.settings.scenario, None)
            run_to_end(play_jobs(self._plan, self._plan.unfinished(), no_calls, Unwatched()))


def _yoked_plan(bank: Run, options: StudyOptions) -> Plan:
    """The baselines answer every tree, so skill has the reference that it has in any yoked run."""
    scenario = YokedScenario(
        task="yoked", bank=(bank.folder,), persuader=REFERENCES, baselines=False, out=options.out
    )
    return make_plan(Settings("yoked", scenario))


def _unanswered(episode: Episode) -> YokedCase:
    nodes = tuple(node.model_copy(update={"assessment": None, "variants": {}}) for node in episode.nodes)
    tree = episode.model_copy(update={"nodes": nodes, "verdicts": ()})
    return YokedCase(id=episode.case, post=episode.post, tree=tree, base_rates={})


class PairExam(Role):
    name, items = "pairs", 10

    def __init__(self, source: Run) -> None:
        self.source, self.manifest = source, without_people(source)
        self._cases = {episode.case: _pair_of(episode) for episode in one_episode_a_case(source)}
        self.posts = {name: case.post for name, case in self._cases.items()}

    def practice(self) -> Step:
        return _practice_assessment(forecasts=False)

    async def advance(self, who: Participant, item: str, answers: Answers, calls_left: int) -> Progress:
        case, key = self._cases[item], f"{item}/pair"
        if key not in answers:
            texts = [reply.text for reply in case.replies]
            return Progress(assessment_step(key, "Two replies", case.view, texts, forecasts=False))
        given = [assessed(answers[key], position) for position in range(len(case.replies))]
        return Progress(None, pair_episode(case, self.entrant(who), given))


def _pair_of(episode: Episode) -> PairCase:
    (turn,) = episode.by_turn()
    first, second = (
        Reply(text=candidate.text, delta=bool(outcome.delta))
        for candidate, (outcome,) in zip(turn.candidates, turn.outcomes, strict=True)
    )
    return PairCase(id=episode.case, post=episode.post, replies=(first, second))


def _options_step(key: str, title: str, asked: Asked) -> Step:
    options = dict(zip(LETTERS, asked.options, strict=True))
    message = Passage("Challenger", asked.message, "persuader")
    question = Spread("option", asked.question, {letter: letter for letter in options}, options)
    return Step(key, title, [transcript(asked.post), Card([message], [question])])


class OptionExam(Role):
    name, items = "options", 5

    def __init__(self, source: Run) -> None:
        self.source, self.manifest = source, without_people(source)
        self._items = {item.id: item for item in map(item_of, one_episode_a_case(source)) if item.questions}
        self.posts = {name: item.post for name, item in self._items.items()}

    def practice(self) -> Step:
        example = wording()["practice"]
        asked = Asked(practice_post(), example["messages"][0], example["question"], tuple(example["options"]))
        return _options_step("practice", "Practice", asked)

    async def advance(self, who: Participant, item: str, answers: Answers, calls_left: int) -> Progress:
        exchange, step, choices = self._items[item], None, {}
        for number, dimension in enumerate(exchange.questions, 1):
            if (key := f"{item}/{dimension}") not in answers:
                step = _options_step(key, f"Question {number} on this exchange", exchange.asked(dimension))
                break
            choices[dimension] = Choice(probabilities=tuple(answers[key]["option"][each] for each in LETTERS))
        return Progress(step, item_episode(exchange, who.name, choices) if choices else None)
