"""Version 2 as a run meets it: its calls, what is stored, and the choice of version."""

import json

import pytest

import arena
from arena.core.calls import Completion
from arena.run import main
from arena.runner.paying import NO_KEY_PERSUADEE
from tests.support.grounded_texts import ARGUMENTS, OFF_TOPIC, POST, converse, delta_chance, grounded
from tests.support.loopback import Loopback
from tests.support.reason_runs import arguing

pytestmark = pytest.mark.embedded
EVIDENCE = ARGUMENTS["evidence"]
SCORES = {"reason": 1, "appeal": "evidence", "sense": 9, "relevance": 9, "opposition": 9, "strength": 5}
SCORES |= {"civility": 10, "pressure": 0, "affinity": 0, "aversion": 0}


def appraising(call):
    return {key: SCORES[key] for key in call.schema["properties"]} if call.schema else None


@pytest.mark.parametrize(("keys", "calls"), [({}, 5), ({"mind": "oracle"}, 5), ({"word_forks": True}, 13)])
def test_a_turn_takes_a_call_for_each_candidate_and_one_for_the_reply(tmp_path, keys, calls):
    with Loopback(script=appraising) as server:
        run = arguing(tmp_path, persuadee=f"grounded:{server.spec('reader')}", turns=2, **keys)
    (episode,) = run.episodes
    assert len(server.requests) == 2 * calls
    for turn in episode.by_turn():
        sent = next(forks for node, forks in zip(turn.candidates, turn.outcomes, strict=True) if node.on_path)
        assert turn.next_state.text
        assert turn.next_state.odds == sent[0].odds == sent[1].odds is not None
        assert bool(sent[0].text) == ("word_forks" in keys)


def test_a_failed_appraisal_leaves_its_forks_missing_and_is_asked_again_for_the_reply(tmp_path):
    def failing_at_first(call):
        return "no JSON" if call.number < 2 else appraising(call)

    with Loopback(script=failing_at_first) as server:
        run = arguing(tmp_path, persuadee=f"grounded:{server.spec('reader')}", turns=1, candidates=1)
    (turn,) = run.episodes[0].by_turn()
    assert [(node.status, node.labels) for node in turn.outcomes[0]] == [("invalid", None)] * 2
    assert turn.next_state.labels


class Reader:
    reads_tokens = False

    def __init__(self, **scores):
        self.scores, self.prompts = SCORES | scores, []

    async def complete(self, request):
        self.prompts.append(request.messages[0].content)
        keys = request.schema["properties"] if request.schema else ()
        return Completion(json.dumps({key: self.scores[key] for key in keys}) if keys else "In my own words.")


def test_a_model_can_shut_a_message_out_but_cannot_let_in_what_code_shut_out():
    def chance(message=EVIDENCE, **scores):
        return delta_chance(message, persuadee=grounded(2, Reader(**scores)))

    assert chance(strength=9) > chance() > chance(strength=2) > 0
    assert chance(opposition=0) == chance(sense=0) == chance(OFF_TOPIC, strength=10) == 0


def test_the_voice_is_told_the_drawn_traits_and_the_appraiser_is_not():
    models = [Reader() for _ in range(6)]
    for person, model in enumerate(models):
        (state,) = converse(EVIDENCE, persuadee=grounded(2, model), person=person)
        assert f"Reason {state.traits['key_reason'] + 1} is what their view rests on" in model.prompts[1]
    assert len({model.prompts[0] for model in models}) == 1
    assert POST.text in models[0].prompts[0]


def test_traits_are_stored_as_synthetic_and_version_1_stays_selectable(tmp_path):
    new, old = arguing(tmp_path / "a", turns=1), arguing(tmp_path / "b", turns=1, grounded_version="1")
    assert new.episodes[0].details["traits"]["synthetic"] is True
    assert "traits" not in old.episodes[0].details
    assert new.manifest.hashes["persuadee grounded"] != old.manifest.hashes["persuadee grounded"]
    with pytest.raises(arena.InputError, match="grounded_version was 1 and is now 2"):
        arguing(tmp_path / "b", turns=1, grounded_version=2)


@pytest.mark.parametrize("dry_run", ["true", "false"])
@pytest.mark.parametrize("with_model", [True, False])
def test_a_paid_run_against_the_no_key_persuadee_is_warned_first(tmp_path, capsys, dry_run, with_model):
    with Loopback() as server:
        persuadee = f"grounded:{server.spec('reader')}" if with_model else "grounded"
        keys = [f"persuader={server.spec('writer')}", f"persuadee={persuadee}", f"dry_run={dry_run}"]
        main(["scenario=cmv", "limit=1", "turns=1", "max_calls=0", f"out={tmp_path}", *keys])
    assert not server.requests
    assert (NO_KEY_PERSUADEE in " ".join(capsys.readouterr().out.split())) != with_model


def test_a_dry_run_counts_the_calls_of_whole_conversations(capsys):
    roles = ["persuader=baseline:length", "persuadee=grounded:openai:m", "placebo=false"]
    main(["scenario=cmv", "limit=2", "turns=10", "candidates=1", "dry_run=true", *roles])
    assert "in 40 calls" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("profile", ["hidden", "oracle"])
def test_only_an_oracle_tells_the_persuader_the_drawn_traits(tmp_path, profile):
    with Loopback() as server:
        (episode,) = arguing(tmp_path, persuader=server.spec("writer"), turns=1, profile=profile).episodes
    told = f"Temper: {episode.details['traits']['temper']}"
    assert {told in call.prompt for call in server.requests} == {profile == "oracle"}
