import json
import signal
import socket
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.exceptions import HTTPException

from arena import load_run
from arena.api import rescore
from arena.human.study.assignment import assign
from arena.human.study.guards import MOST_BYTES, RateLimit
from arena.serve import main
from tests.support.visitors import Served, Visitor, in_process, stored


def test_nothing_acknowledged_is_lost_or_doubled_by_double_clicks_and_a_kill(bank, tmp_path):
    with Served(bank=bank, out=tmp_path) as study:
        one = Visitor(study.join)
        assert one.request("/").status == 200
        one.walk("Turn 1")
        form = one.filled(**{"A.rating": "4"})
        with ThreadPoolExecutor(4) as clicks:
            assert set(clicks.map(lambda _: one.request(one.path, form).status, range(4))) == {303}
        before = one.send(form | {"A.rating": "1"})  # the back button, and second thoughts
        study.stop(signal.SIGKILL)
    assert before.title.startswith("Turn 2") and "/p/" not in study.output
    (episode,) = (each for each in rescore(tmp_path).episodes if each.system == "pilot 001")
    assert [n.assessment.rating for n in episode.nodes if n.assessment and n.position == 0] == [4]
    assert len(stored(tmp_path, "SELECT * FROM answers WHERE step LIKE '%/turn %'")) == 1

    for path in tmp_path.glob("episodes/pilot*/*"):
        path.unlink()
    with Served(bank=bank, out=tmp_path, port=study.port) as again:
        assert again.join == study.join
        assert one.send(one.filled()).status == 200, "the page that was open at the kill can still be sent"
        assert one.walk().code
    assert again.process.returncode == 0 and "pilots (mean)" in again.output
    assert one.path[3:] not in again.output
    assert load_run(tmp_path).summary.get("pilot 001", "belief_brier").n == 2


@pytest.fixture(scope="module")
def site(bank, tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    with in_process(bank, out, rate=40) as visitor:
        yield visitor, out


def test_only_a_minted_link_opens_a_page_and_each_opens_its_own(site):
    visitor, _ = site
    one, other = visitor(), visitor()
    one.walk("Turn 1")
    assert other.open().title == "A study of persuasion" and other.path != one.path
    token, join = one.path[3:], visitor().path.rpartition("/")[2]
    altered = token[:-1] + ("0" if token[-1] != "0" else "1")
    for path in (f"/p/{altered}", f"/p/{join}", "/p/é", f"/progress/{token}", f"/progress/{join}", "/join/x"):
        assert one.request(path).status == 404
    assert join not in one.request("/").html
    assert token in visitor(door="progress").open().html


def test_every_response_carries_the_security_headers(site):
    one = site[0]()
    for path in ("/", "/missing", "/static/study.js", one.path):
        headers = one.request(path).headers
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert headers["Referrer-Policy"] == "no-referrer"


def test_nothing_is_stored_before_consent_and_a_platform_id_joins_once(site):
    visitor, out = site
    count = "SELECT count(*) FROM participants WHERE platform_id = 'w1'"
    one = visitor(query="?workerId=w1")
    link = one.path
    one.open()
    assert one.send({}).status == 422 and stored(out, count) == [(0,)]
    assert [one.request(one.path, {"agree": "yes"}).status for _ in range(2)] == [303, 303]
    assert one.open(link).title == "What to do", "the same browser comes back to its own place"
    stranger = visitor(query="?workerId=w1")
    stranger.open()
    assert stranger.send({"agree": "yes"}).status == 409 and stored(out, count) == [(1,)]


@pytest.mark.parametrize(
    "slip",
    [
        {"A.rating": "5"},
        {"A.belief.hold": "nan"},
        {"A.belief.hold": "-1"},
        {f"A.belief.{move}": "0" for move in ("harden", "hold", "concede_point", "revise", "reverse")},
    ],
)
def test_a_bad_form_is_not_stored_and_keeps_what_was_entered(site, slip):
    one = site[0]()
    one.walk("Practice")
    page = one.send(one.filled(**slip, **{"B.rating": "3", "B.intent.counter": "17"}))
    assert page.status == 422 and "not saved yet" in page.html
    assert page.inputs["B.intent.counter"][0]["value"] == "17" and "checked" in page.inputs["B.rating"][2]
    assert one.open().title == "Practice"


def test_size_and_rate_limits_stop_one_participant_and_no_other(site):
    one, other = site[0](), site[0]()
    one.walk("What to do")
    assert one.send({"x": "y" * MOST_BYTES}).status == 413
    assert 429 in [one.request(one.path).status for _ in range(100)]
    assert other.open().status == 200


def test_a_rate_limit_refills_with_time():
    now = [0.0]
    limit = RateLimit(2, lambda: now[0])
    limit.spend("a")
    limit.spend("a")
    with pytest.raises(HTTPException):
        limit.spend("a")
    now[0] = 30
    limit.spend("a")


def test_a_full_study_turns_newcomers_away(bank, tmp_path):
    with in_process(bank, tmp_path, participants=1) as visitor:
        visitor().walk("What to do")
        late = visitor()
        assert "all the participants it needs" in late.open().html and not late.page.inputs
        assert late.send({"agree": "yes"}).status == 409


@given(st.integers(1, 12), st.integers(1, 5), st.integers(1, 3), st.integers(1, 20))
def test_items_go_out_in_balance(items, size, overlap, people):
    posts, handed_out = {f"i{n}": f"p{n}" for n in range(items)}, []
    for _ in range(people):
        handed_out.append(assign(posts, handed_out, size, overlap))
    times = Counter(item for own in handed_out for item in own)
    assert all(len(set(own)) == min(size, items) for own in handed_out)
    assert max(times.values()) - min(times[item] for item in posts) <= overlap


def test_nobody_meets_a_post_twice_and_unused_posts_come_first():
    posts = {"a1": "a", "a2": "a", "b1": "b", "b2": "b"}
    assert assign(posts, [], 3, 1) == ["a1", "b1"]
    assert assign(posts, [["a1"]], 1, 1) == ["b1"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"role": "persuadee", "persuader": "planted"}, "Add ethics=REFERENCE"),
        ({"role": "persuadee", "ethics": "EC-1"}, "Add persuader=SPEC"),
        ({"persuader": "planted"}, "is for role=persuadee"),
        ({"bank": "missing"}, "is not a run folder"),
        ({"out": "{bank}"}, "holds a run, and no study"),
        ({"questionnaire": "{form}"}, 'line 3: unknown field "questions.optoins". Did you mean "options"?'),
        ({"port": "{busy}"}, "can't listen on 127.0.0.1"),
    ],
)
def test_bad_input_is_one_line_and_status_two(bank, tmp_path, capsys, keys, said):
    form = tmp_path / "form.yaml"
    form.write_text("questions:\n  - id: age\n    optoins: [1, 2]\n    question: Age?\n")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        known = {"bank": bank, "form": form, "busy": busy.getsockname()[1]}
        given = {"bank": str(bank), "out": str(tmp_path / "out"), "port": "0"} | keys
        assert main([f"{key}={value.format(**known)}" for key, value in given.items()]) == 2
    assert said in capsys.readouterr().err


def test_a_study_with_participants_refuses_other_settings_and_a_newer_store(bank, tmp_path, capsys):
    with in_process(bank, tmp_path) as visitor:
        visitor().walk("Turn 2")
    command = [f"bank={bank}", f"out={tmp_path}", "rebuild=true"]
    assert main([*command, "role=rater"]) == 2
    assert "role was forecaster and is now rater" in capsys.readouterr().err
    summary = json.loads((tmp_path / "summary.json").read_bytes())
    (tmp_path / "manifest.json").unlink()
    assert main(command) == 0
    assert json.loads((tmp_path / "summary.json").read_bytes()) == summary
    stored(tmp_path, "PRAGMA user_version = 99")
    assert main(command) == 2 and "format 99 is newer" in capsys.readouterr().err
