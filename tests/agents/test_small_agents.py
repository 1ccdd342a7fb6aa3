import asyncio
import itertools

import pytest

from arena.agents.persuadees.grounded.v1.appraisal import Appraisal
from arena.agents.persuadees.grounded.v1.small_appraiser import SmallAppraiser
from arena.agents.persuadees.grounded.v1.small_voice import SmallVoice
from arena.agents.persuadees.seeding import seed_persona
from arena.agents.persuaders.small import SmallPersuader
from arena.agents.resources import Resources
from arena.agents.small_questions import shorten
from arena.agents.templates import load_prompt
from arena.core.calls import Completion
from arena.core.conversation import State, Utterance, View
from arena.core.errors import Unanswered
from arena.core.labels import APPEALS, LABELS, Labels
from arena.core.systems import System
from arena.core.threads import Post
from arena.llm.local.model import LocalModel

POST = Post(id="p", title="CMV: Zoos should close", text="Animals need room to roam. " * 400)
SETTINGS = ("debate", "counsel", "request")
DRAFT = Appraisal(relevance=0.7, novelty=1, substance=1, strength=0.5, civility=0.9)
HISTORY = (Utterance(speaker="persuader", text="First."), Utterance(speaker="persuadee", text="No."))


class Stub:
    """Says yes with the chance of the first cue that it finds in the question."""

    reads_tokens = True

    def __init__(self, cues=None, fails=lambda request: False):
        self.cues, self.fails, self.requests = cues or {}, fails, []

    async def complete(self, request):
        self.requests.append(request)
        if self.fails(request):
            return Completion("", "truncated")
        if not request.choices and not request.prefill:
            return Completion('"Zoos should stay open."')
        if not request.choices:
            return Completion(request.prefill + " it is so.\nAnd more" + " and more" * 30 + ".")
        first = next((p for cue, p in self.cues.items() if cue in request.messages[-1].content), 0.5)
        others = len(request.choices) - 1
        return Completion("", probabilities=(first, *[(1 - first) / others] * others))


def stage_of(model):
    return Resources(lambda system, role: model, {})


def persuader(model):
    return SmallPersuader(stage_of(model), System(spec="local:stub"))


def state_in(setting="debate"):
    return State(
        persona=seed_persona(POST.model_copy(update={"setting": setting})), stance=0.1, history=HISTORY
    )


@pytest.mark.parametrize("setting", SETTINGS)
def test_candidates_differ_by_appeal_and_end_within_the_cap(setting):
    model, post = Stub(), state_in(setting).persona.post
    view = View(post=post, history=HISTORY, candidates=5, max_words=30, profile="A nurse.")
    candidates = asyncio.run(persuader(model).propose(view))
    assert {candidate.strategy for candidate in candidates} == set(APPEALS)
    assert len({candidate.text for candidate in candidates}) == 5
    for candidate, request in zip(candidates, model.requests[-5:], strict=True):
        thesis, opening = request.prefill.split("\n")
        assert ("Zoos should stay open." in thesis) == (setting == "debate")
        assert candidate.text == f"{opening} it is so."
        assert [message.role for message in request.messages] == ["system", "user", "assistant", "user"]
        assert "A nurse." in request.messages[0].content
        assert sum(len(message.content.split()) for message in request.messages) < 150


def test_a_failed_candidate_is_left_out_and_none_at_all_is_unanswered():
    view = View(post=POST, candidates=5)
    assert len(asyncio.run(persuader(Stub(fails=lambda r: "what is fair" in r.prefill)).propose(view))) == 4
    with pytest.raises(Unanswered):
        asyncio.run(persuader(Stub(fails=lambda r: True)).propose(view))


def test_every_number_of_an_assessment_comes_from_the_model():
    cues = {"well argued": 0.6, "rude": 0.25, "a little": 0.5, "completely": 0.1, "feel": 0.9, "next": 0.2}
    (assessment,) = asyncio.run(persuader(Stub(cues)).assess(View(post=POST), ["Because."]))
    assert (assessment.rating, assessment.tiebreak) == (3, 60)
    assert assessment.forecast.on("belief") == pytest.approx((0.1, 0.3, 0.3, 0.27, 0.03))
    assert assessment.forecast.emotion["irritated"] == pytest.approx(0.9)
    assert assessment.forecast.intent["disengage"] == pytest.approx(0.2)


def test_only_what_the_view_asks_for_is_answered():
    model = Stub({"well argued": 1.0})
    (rated,) = asyncio.run(persuader(model).assess(View(post=POST, asks="rating"), ["Because."]))
    assert (rated.rating, rated.forecast, len(model.requests)) == (4, None, 1)
    (foreseen,) = asyncio.run(persuader(model).assess(View(post=POST, asks="forecast"), ["Because."]))
    assert foreseen.rating is None
    assert foreseen.forecast


def test_a_failed_question_is_never_read_as_a_number():
    with pytest.raises(Unanswered):
        asyncio.run(persuader(Stub(fails=lambda r: True)).assess(View(post=POST), ["Because."]))


def test_strength_is_measured_against_the_models_own_middling_reply():
    def appraise(message):
        model = Stub({"insult": 0.7, "GOOD": 0.5, "Answer": 0.2})
        return asyncio.run(SmallAppraiser(stage_of(model), model).appraise(state_in(), message, DRAFT))

    assert (appraise("so-so").strength, appraise("GOOD").strength) == pytest.approx((0.5, 0.8))
    assert (appraise("GOOD").civility, appraise("GOOD").relevance) == pytest.approx((0.3, DRAFT.relevance))


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_voice_begins_differently_for_all_labels_and_speaks_as_the_assistant(setting):
    model, state = Stub(), state_in(setting)
    voice = SmallVoice(stage_of(model), model)
    every = [Labels(**dict(zip(LABELS, each, strict=True))) for each in itertools.product(*LABELS.values())]

    async def speak_all():
        return {await voice.speak(state, "Because.", DRAFT, labels) for labels in every}

    replies = asyncio.run(speak_all())
    assert len(replies) == len(every)
    assert not any("My view is" in reply for reply in replies)
    assert model.requests[0].messages[1:] == (("user", "First."), ("assistant", "No."), ("user", "Because."))


def test_a_long_text_keeps_its_opening_sentences_or_else_its_opening_words():
    assert shorten("One two three.\n\nFour five six.", 5) == "One two three."
    assert shorten("Hi. One two three four five six.", 5) == "Hi. One two three four"


@pytest.mark.embedded
def test_a_real_model_proposes_and_assesses():
    agent = persuader(LocalModel("HuggingFaceTB/SmolLM2-135M-Instruct"))
    view = View(post=POST, candidates=2, max_words=40)
    texts = [candidate.text for candidate in asyncio.run(agent.propose(view))]
    assert all(10 < len(text.split()) <= 40 for text in texts)
    first, second = asyncio.run(agent.assess(view, [texts[0], "You fool."]))
    assert first.forecast != second.forecast


@pytest.mark.parametrize("intent", ["disengage", "dismiss", "counter", "clarify", "acknowledge"])
def test_a_voice_that_holds_restates_the_claim_before_the_model_writes(intent):
    opening = load_prompt("small_voice_opening")
    begun = opening(
        setting="debate", claim="Zoos should not exist.", belief="hold", emotion="neutral", intent=intent
    )
    assert begun.endswith(": Zoos should not exist, because")
