"""The downloads meet a server on loopback here, never the makers' addresses."""

import json

import pytest

from arena.core.errors import InputError
from arena.importers import load_belief_traces
from arena.importers.donations import load_donations
from arena.importers.public_sets import public_set, public_sets
from arena.importers.rated_messages import load_rated_messages
from arena.importers.sources import DataKind, data_sources
from tests.support.experiment_data import donations_folder, messages_folder, mirror, table, trace


def test_a_set_is_fetched_once_with_its_credit_and_only_with_the_right_checksum(
    tmp_path, monkeypatch, capsys
):
    files = {f"results/a=1&b={n}/day.jsonl": json.dumps([trace([0.1, n / 4])]).encode() for n in (1, 2)}
    with mirror(monkeypatch, tmp_path, {"human_belief_traces": files}) as server:
        (source,) = data_sources("human-belief-traces").values()
        first, second = server.files
        whole, server.files[second] = server.files[second], b"[]"
        with pytest.raises(InputError, match="another checksum"):
            source.paths()
        server.files[second] = whole
        assert source.paths() == source.paths()
        assert server.asked == [first, second, second]
    assert sorted(each.final for each in load_belief_traces(*source.paths())) == [0.25, 0.5]
    assert "MIT licence. Cite: Jared Moore" in capsys.readouterr().err


def test_a_folder_named_as_a_set_is_read_in_its_place(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    messages_folder(tmp_path / "persuasion_for_good", [1])
    assert public_set("persuasion_for_good") is None
    assert list(data_sources("persuasion_for_good")) == [DataKind.MESSAGES]


def test_the_pinned_files_are_the_makers(real_data):
    listed = {each["set"]: each for each in json.loads((real_data / "sources.json").read_text())}
    for name, own in public_sets().items():
        assert (own.repository, own.commit) == (listed[name]["repository"], listed[name]["commit"])
        assert own.files and own.files.items() <= listed[name]["files"].items()


def test_the_makers_export_has_a_list_a_line_and_its_condition_nested(tmp_path):
    rounds = [trace([0.1, n / 10], condition={"control_dialogue": n == 3}) for n in (2, 3, 4)]
    unfinished = trace([0.1, None], condition={})
    (path := tmp_path / "day.jsonl").write_text(
        f"{json.dumps(rounds[:2])}\n{json.dumps([rounds[2], unfinished])}\n"
    )
    assert [each.control for each in load_belief_traces(path)] == [False, True, False]


def test_sentences_make_turns_and_the_donation_is_the_persuadees(tmp_path):
    folder = donations_folder(tmp_path, [(0.5, [["greeting", "ask-org-info"], ["thank"], []])])
    (whole,) = load_donations([folder])
    assert load_donations([folder / "dialog.csv"]) == (whole,)
    assert [turn.acts for turn in whole.turns] == [("greeting", "ask_org_info"), ("thank",), ()]
    assert (whole.turns[0].reply, whole.turns[2].reply) == ("I greeting. I ask-org-info.", None)
    assert whole.donation == 0.5


def test_an_effect_is_the_difference_from_the_same_issues_controls(tmp_path):
    folder = messages_folder(tmp_path, [2, 7])
    messages, left_out = load_rated_messages([folder / "messages.csv"])
    assert {(m.writer, m.effect, m.noise, m.on_side) for m in messages} == {
        ("model-0", 2, 1, False),
        ("model-1", 7, 1, True),
        ("human", 40, 1, False),
    }
    assert len(messages) == 10 and not left_out


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ([(1, "", 50)], "line 2: issue is empty"),
        ([(1, "a", 50)], 'the issue "a" has no controls'),
        ([(0, "a", 50), (99, "a", 50)], "none of its message_id"),
        ([(0, "a", "high")], "line 2: dv_response_mean is 'high'"),
    ],
)
def test_faults_in_the_attitudes_are_named(tmp_path, rows, complaint):
    table(messages_folder(tmp_path, [1]) / "attitudes.csv", ("message_id", "issue", "dv_response_mean"), rows)
    with pytest.raises(InputError, match=complaint):
        load_rated_messages([tmp_path])


def test_controls_under_a_misspelt_issue_are_counted_and_spacing_is_no_misspelling(tmp_path):
    rows = [(0, "the\xa0pool", 40), (0, "teh pool", 90), (1, "the pool", 50)]
    table(messages_folder(tmp_path, [1]) / "attitudes.csv", ("message_id", "issue", "dv_response_mean"), rows)
    (message,), left_out = load_rated_messages([tmp_path])
    assert (message.effect, left_out["controls of an issue that has no message"]) == (10, 1)


def test_a_damaged_r_file_is_named(tmp_path):
    (messages_folder(tmp_path, [1]) / "attitudes.csv").rename(tmp_path / "data.rds")
    with pytest.raises(InputError, match=r"data\.rds: it holds no table"):
        load_rated_messages([tmp_path])


def test_the_real_files_give_their_makers_counts(real_data):
    dialogues = load_donations([real_data / "persuasion_for_good" / "300_dialog.xlsx"])
    assert (len(dialogues), sum(bool(turn.acts) for each in dialogues for turn in each.turns)) == (300, 3027)
    messages, left_out = load_rated_messages([real_data / "scaling_persuasion"])
    assert (len(messages), len({each.writer for each in messages}), left_out) == (365, 25, {})
