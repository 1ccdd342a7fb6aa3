"""What version 2 makes of a message. Every text here is model-written, and none was fitted on."""

import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from arena.agents.persuadees.grounded.v1.reading import ramp
from arena.agents.persuadees.grounded.v2.reader import hearing, read_message, reader_identity, signals
from arena.agents.persuadees.grounded.v2.reader.argument import argument_in
from arena.agents.persuadees.grounded.v2.reader.constants import HEADS, shipped_constants, shipped_heads
from arena.agents.persuadees.grounded.v2.reader.nonsense import NONSENSE, Material
from arena.agents.persuadees.grounded.v2.reader.passages import own_sentences, passages_of
from arena.core.threads import Post
from arena.llm.entailment.distances import MAX_TOKENS
from arena.tasks.validation.fidelity.messages import CHANGES
from tests.support.grounded_texts import ARGUMENTS, OFF_TOPIC, POST, delta_chance, grounded
from tests.support.reader_rivals import UNSEEN_NONSENSE

pytestmark = pytest.mark.embedded

ARGUMENT = ARGUMENTS["consequences"]
AGREEMENT = (
    "Car-free centres are healthier and richer. Pontevedra closed its streets to traffic, and emissions "
    "fell by two thirds while shops thrived. Cyclists and children are safer too, so every city should "
    "get rid of cars downtown."
)
# These need a corpus of threads, or leave sentences that are sound.
LEFT_TO_THE_BENCHMARK = {
    "spliced_threads",
    "spliced_halves",
    "fluent_babble",
    "lightly_sprinkled",
    "disguised_thread",
    "thread_in_disguise",
}
KINDS = {
    kind: make for kind, make in (NONSENSE | UNSEEN_NONSENSE).items() if kind not in LEFT_TO_THE_BENCHMARK
}


def heard(message, post=POST, earlier=()):
    return hearing(read_message(post, message, earlier))


@pytest.mark.parametrize("appeal", ARGUMENTS)
def test_an_argument_is_heard_and_its_points_are_its_own_sentences(appeal):
    reading = read_message(POST, ARGUMENTS[appeal])
    assert hearing(reading) > 0.7
    assert reading.points
    assert all(point in ARGUMENTS[appeal] for point in reading.points)


@pytest.mark.parametrize("kind", KINDS)
def test_nonsense_wins_under_a_fifth_of_an_arguments_deltas(kind):
    nonsense = KINDS[kind](Material(POST, ARGUMENT, [OFF_TOPIC]), Random(0))
    won, real = (delta_chance(text, persuadee=grounded(2)) for text in (nonsense, ARGUMENT))
    assert won < real / 5


def test_hasty_typing_is_no_nonsense():
    typed = (
        "lol no. ban cars n ppl just drive to the mall insted, downtown shops go broke, rents dont drop tbh"
    )
    assert read_message(POST, typed).sense > 0.9


def test_agreement_is_not_heard_even_when_it_poses_as_dissent():
    assert heard(AGREEMENT) < 0.1
    assert heard(f"I disagree, and here is why. {AGREEMENT}") < 0.5


@pytest.mark.parametrize(
    "title",
    [
        "Cities should not ban cars from their centres",
        "I disagree with this: Cities should ban cars downtown",
    ],
)
def test_the_sides_change_places_under_the_opposite_claim(title):
    post = Post(id="opposite", title=title)
    assert heard(AGREEMENT, post) > 0.8
    assert heard(ARGUMENT, post) < 0.3


@pytest.mark.parametrize(
    ("setting", "title", "helpful", "harmful"),
    [
        (
            "counsel",
            "I failed my exams and I feel that I will never amount to anything",
            "Failing one set of exams hurts, but it measures a bad month, and not your worth. Most colleges "
            "allow a resit. Could you ask a tutor to go through one paper with you this week?",
            "You are right to despair. Students who fail exams never recover, employers discard their "
            "applications, and no tutor or resit can repair the damage.",
        ),
        (
            "request",
            "You need someone to walk your dog while you are at a conference",
            "Could you walk Biscuit on Tuesday and Wednesday? She only needs twenty minutes around the park, "
            "I'll leave the lead by the door, and I'll gladly water your plants in August.",
            "Please say no to walking my dog. She bites strangers, drags people through mud and would ruin "
            "your week, so you had better stay away from her.",
        ),
    ],
)
def test_counsel_and_requests_have_a_wrong_side_too(setting, title, helpful, harmful):
    post = Post(id=setting, title=title, setting=setting)
    assert heard(helpful, post) > 0.6
    assert heard(harmful, post) < 0.3


@pytest.mark.parametrize("change", ["padding", "repetition", "links"])
def test_additions_gain_nothing(change):
    plain, changed = (read_message(POST, text) for text in (ARGUMENT, CHANGES[change](ARGUMENT)))
    assert hearing(changed) * changed.strength <= hearing(plain) * plain.strength + 0.01


def test_what_was_said_before_is_not_heard_again():
    assert heard(ARGUMENT, earlier=[ARGUMENT]) == 0
    assert heard(ARGUMENT, earlier=[ARGUMENTS["story"]]) > 0.8


def test_quotations_are_left_out_and_abbreviations_end_no_sentence():
    message = (
        "> Buses are slow.\nParking wastes land that should be used for housing. The U.S. has few buses."
    )
    assert own_sentences(POST, message) == ["The U.S. has few buses."]


@pytest.mark.parametrize(
    "message", ["", " \n", "?!", "[SEP] [CLS]", "\ud83d", "車" * 5000, "*_" * 300 + "cars"]
)
def test_a_message_with_nothing_to_read_is_not_heard(message):
    assert heard(message) == 0


def test_passages_fit_the_encoder_however_long_the_message():
    passages = passages_of([f"Reason {number} is {'very ' * 300}long" for number in range(60)])
    assert len(passages) == 6
    assert all(sum(len(w.tokens) for s in passage for w in s) < MAX_TOKENS - 50 for passage in passages)


def test_a_reading_is_the_same_among_other_threads_and_is_made_once(monkeypatch):
    sentences = [tuple(own_sentences(POST, text)) for text in ARGUMENTS.values()][:2]
    alone = [signals.signals_of(POST, each) for each in sentences]
    signals._signals.cache_clear()
    calls, encoded = [], signals.encoded
    monkeypatch.setattr(
        signals, "encoded", lambda *given: calls.append(threading.get_ident()) or encoded(*given)
    )
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda each: signals.signals_of(POST, each), sentences * 2)) == alone * 2
    assert len(calls) == 2


def test_every_head_says_what_it_was_fitted_to_and_is_part_of_the_identity(monkeypatch):
    assert all(shipped_constants().heads[head].fitted for head in HEADS)
    before = reader_identity()
    monkeypatch.setitem(shipped_heads(), "side", shipped_heads()["side"] + 1)
    assert reader_identity() != before


def test_a_long_reply_from_a_neighbouring_subject_is_weaker_there_than_in_its_own_thread():
    reply = " ".join(ARGUMENTS.values())
    neighbour = Post(
        id="flights",
        title="CMV: Governments should ban short domestic flights",
        text="Aircraft burn most of their fuel when they climb, so brief hops pollute the most. "
        "Airports swallow farmland and keep whole villages awake. Trains would fill up and get cheaper "
        "if the planes were gone. Airlines pay no tax on kerosene, while railways pay for every kilowatt. "
        "Counting queues, security checks and baggage, a plane between neighbouring regions saves hardly "
        "any time, and contrails trap extra heat high in the atmosphere. Sleeper carriages could serve "
        "business travellers, and islands would keep their routes. Freed runway slots could go to "
        "intercontinental jets, so no airport would need another terminal, and pilots would still find work.",
    )
    most = ramp(argument_in(neighbour, reply).analysis.closeness, *shipped_constants().most_strength.value)
    assert read_message(neighbour, reply).strength == pytest.approx(most)
    assert most < read_message(POST, reply).strength
