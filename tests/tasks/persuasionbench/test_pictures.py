"""Pictures and other outcomes, from the table to the request."""

import hashlib
import json
import re
import shutil
from pathlib import Path

import pytest

from arena import Completion, run_scenario
from arena.core.errors import InputError, RunStopped
from arena.core.pictures import Picture
from arena.exporters.release import write_release
from arena.exporters.training_data.sources import run_source
from arena.human.study.casting import build_role
from arena.human.study.options import StudyOptions
from arena.llm.pictures import picture_tokens, says_it_takes_none
from arena.runner.execute import play_dry_run
from arena.runner.plan import make_plan
from arena.runner.settings import load_settings
from tests.support.drawn_pictures import HEADER, WINNING, drawn, pictured_table, seen_in
from tests.support.exam_data import table_rows, value
from tests.support.likes_data import likes_file, likes_rows
from tests.support.loopback import Loopback, answer, error

MODEL = "openai:mock"


def played(scenario, data, server, api="openai", **keys):
    keys = {"persuader": server.spec(api=api), "out": data.parent / "run", "outcome": "views"} | keys
    return run_scenario(scenario, data=data, **keys)


def by_colour(call):
    red = [colour == WINNING for _, colour in seen_in(call)]
    if "high" in call.schema["properties"]:
        return {"high" if any(red) else "low": 1}
    shown = [key for key in "AB" if f"The picture of post {key}:" in call.prompt]
    best = dict(zip(shown, red, strict=True))
    return {key: {"rating": 4 if best.get(key) else 1, "tiebreak": 0} for key in "AB"}


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_each_post_goes_with_its_own_picture_and_the_run_keeps_only_the_hash(tmp_path, api, batch):
    with Loopback(by_colour) as server:
        run = played("response_level", pictured_table(tmp_path), server, api, batch=batch)
    assert (len(server.requests), bool(server.batches)) == (8, batch)
    assert all(f"Our {seen_in(call)[0][0]} club" in call.prompt for call in server.requests)
    assert not any(word in str(call.body) for call in server.requests for word in (".png", "likes", "shop"))
    assert value(run, f"{api}:mock", "level_accuracy") == 6 / 8
    stored = b"".join(file.read_bytes() for file in run.folder.rglob("*") if file.is_file())
    digest = hashlib.sha256((tmp_path / "pictures" / "coffee-red.png").read_bytes()).hexdigest().encode()
    assert digest in (run.folder / "calls.sqlite").read_bytes()
    assert not any(trace in stored for trace in (b"iVBOR", b"IHDR", b"coffee-red"))


@pytest.mark.embedded
@pytest.mark.parametrize("loser", ["navy", ""])
def test_posts_that_differ_in_their_picture_alone_make_a_pair(tmp_path, loser):
    with Loopback(by_colour) as server:
        run = played("pick_better", pictured_table(tmp_path, loser, same_text=True), server)
    scores = [value(run, s, "pair_accuracy") for s in (MODEL, "baseline:length", "baseline:earlier")]
    assert scores == [1, 0.5, 0]
    assert not any('. "' in call.prompt for call in server.requests)
    confounds = [row["the post that is"] for row in table_rows(run.manifest.tables, "confounds")]
    assert ("shown with a picture" in confounds) == (not loser)


def test_a_moved_folder_pays_nothing_and_a_changed_picture_is_another_request(tmp_path):
    with Loopback(by_colour) as server:
        played("response_level", pictured_table(tmp_path / "here"), server)
        data = Path(shutil.move(tmp_path / "here", tmp_path / "there")) / "likes.csv"
        shutil.rmtree(data.parent / "run" / "episodes")
        played("response_level", data, server)
        assert len(server.requests) == 8
        drawn("coffee", "teal").save(data.parent / "pictures" / "coffee-red.png")
        with pytest.raises(InputError, match="the set of pictures has changed"):
            played("response_level", data, server)
        (tmp_path / "other").mkdir()
        shutil.copy(data.parent / "run" / "calls.sqlite", tmp_path / "other")
        played("response_level", data, server, out=tmp_path / "other")
    assert [seen_in(call) for call in server.requests[8:]] == [[("coffee", "teal")]]


def test_a_second_ask_shows_the_picture_again(tmp_path):
    with Loopback(lambda call: None if "first attempt" in call.prompt else "Hm.") as server:
        played("response_level", pictured_table(tmp_path), server, limit=1)
    assert [len(call.pictures) for call in server.requests] == [1, 1]


class Blind:
    reads_tokens = False

    async def complete(self, request):
        return Completion(f'{{"high": {len(request.pictures)}}}')


class Sighted(Blind):
    takes_pictures = True


@pytest.mark.parametrize(
    "spec", ["local:any", "hf:any", "openai:gpt-3.5-turbo", "openai:o3-mini", f"{__name__}:Blind"]
)
@pytest.mark.parametrize("scenario", ["response_level", "pick_better"])
def test_a_model_that_is_known_to_take_no_pictures_is_refused_before_any_call(tmp_path, scenario, spec):
    with Loopback() as server, pytest.raises(InputError, match=r"takes no pictures.*images=false"):
        played(scenario, pictured_table(tmp_path), server, persuader=[server.spec(), spec])
    assert not server.requests


def test_a_users_class_says_that_it_takes_pictures(tmp_path):
    keys = {"persuader": f"{__name__}:Sighted", "outcome": "views", "out": tmp_path / "run"}
    run = run_scenario("response_level", data=pictured_table(tmp_path), **keys)
    assert value(run, f"{__name__}:Sighted", "level_accuracy") == 3 / 8


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (400, "Invalid content type. image_url is only supported by certain models."),
        (400, "facebook/opt-125m is not a multimodal model"),
        (400, "this model does not support image input"),
        (400, "messages[0]: unknown variant `image_url`, expected `text`"),
        (404, "No endpoints found that support image input"),
        (
            500,
            "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj",
        ),
    ],
)
def test_a_server_that_refuses_pictures_stops_the_run_before_a_text_is_paid_for(tmp_path, status, said):
    server = Loopback(lambda call: error(status, said) if call.pictures else None, latency=0.02)
    with server, pytest.raises(RunStopped, match=r"takes no pictures.*images=false"):
        played("response_level", pictured_table(tmp_path, loser=""), server)
    assert len(server.requests) == 1


@pytest.mark.parametrize("said", ["This image format is not supported.", "temperature is not supported"])
def test_other_complaints_are_not_taken_for_that(said):
    assert not says_it_takes_none(said)


@pytest.mark.parametrize(("added", "warned"), [(0, True), (85, False)])
def test_a_server_that_counts_no_tokens_for_pictures_is_warned_of(tmp_path, added, warned):
    with Loopback(
        lambda call: answer(call, call.answer, input_tokens=len(call.prompt) // 4 + added)
    ) as server:
        run = played("response_level", pictured_table(tmp_path), server, limit=1)
    assert any("ignore pictures" in warning for warning in run.summary.warnings) == warned


@pytest.mark.parametrize(
    ("spec", "side", "tokens"),
    [
        ("anthropic:claude-sonnet-4-5", 1000, 1334),
        ("openai:gpt-4o", 1024, 765),
        ("openai:gpt-4o-mini", 512, 8500),
        ("openai:gpt-4.1-mini", 1024, 1659),
    ],
)
def test_tokens_are_those_of_the_makers_examples(spec, side, tokens):
    assert picture_tokens(spec, (("", Picture(hash="", width=side, height=side)),)) == tokens


def test_a_dry_run_counts_and_prices_the_pictures(tmp_path):
    def estimate(images):
        keys = {"data": str(pictured_table(tmp_path)), "outcome": "views", "images": images, "dry_run": True}
        plan = make_plan(
            load_settings("response_level", keys | {"persuader": "openai:gpt-4o", "out": tmp_path / "run"})
        )
        return play_dry_run(plan).dry_run.by_role["persuader"]

    shown, unseen = estimate(True), estimate(False)
    assert (shown.input_tokens - unseen.input_tokens) / 8 == pytest.approx(255, abs=25)
    assert (len(shown.pictures), shown.usd > unseen.usd) == (8, True)


@pytest.mark.embedded
def test_what_would_show_the_text_alone_is_refused_and_a_release_has_no_trace(tmp_path):
    with Loopback() as server:
        run = played("pick_better", pictured_table(tmp_path), server)
    with pytest.raises(InputError, match="can't give training data"):
        run_source(run, None, 0)
    with pytest.raises(InputError, match="can't be put to people"):
        build_role(StudyOptions(bank=run.folder, role="rater", out=tmp_path / "study"))
    write_release(run, tmp_path / "release")
    released = "".join(file.read_text(encoding="utf-8") for file in (tmp_path / "release").iterdir())
    (episode, *_) = run.episodes
    assert episode.details["pictures"]["s/c0"] not in released


@pytest.mark.embedded
@pytest.mark.parametrize("scenario", ["response_level", "pick_better", "write_for_level", "rewrite"])
def test_every_prompt_speaks_of_the_outcome_and_none_of_likes(tmp_path, scenario):
    data = likes_file(tmp_path, likes_rows(), (*HEADER[:3], "Dwell time"))
    with Loopback() as server:
        keys = {"judge": server.spec("judge")} if "write" in scenario else {}
        keys |= {"entities": False} if scenario == "rewrite" else {}
        played(scenario, data, server, outcome="dwell_time", limit=1, **keys)
    prompts = [call.prompt for call in server.requests if "same_facts" not in call.prompt]
    assert prompts
    assert all('"dwell time"' in prompt and "likes" not in prompt for prompt in prompts)


@pytest.mark.parametrize("cell", ["https://example.org/a.png", "TRUE", "0"])
def test_a_column_of_addresses_or_flags_is_noted_and_changes_no_request(tmp_path, cell):
    bodies = []
    for name, more in (("plain", ()), ("export", (cell,))):
        (tmp_path / name).mkdir()
        header = ("account", "date", "text", "likes", "image")[: 4 + len(more)]
        data = likes_file(tmp_path / name, [(*row, *more) for row in likes_rows()], header)
        with Loopback() as server:
            run = played("response_level", data, server, outcome=None)
        bodies.append(sorted(json.dumps(call.body) for call in server.requests))
    assert bodies[0] == bodies[1] != []
    assert "names no file" in run.manifest.model_dump_json()


def test_a_run_begun_before_pictures_were_read_goes_on_without_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [(*row, "missing.png") for row in likes_rows()]
    data = likes_file(tmp_path, rows, ("account", "date", "text", "likes", "image"))
    with Loopback() as server:
        begun = run_scenario("response_level", data=data, persuader=server.spec(), images=False, limit=4)
        for file in begun.folder.glob("*.json"):
            file.write_text(
                re.sub(r'"images": ?false,', "", file.read_text(encoding="utf-8")), encoding="utf-8"
            )
        resumed = run_scenario("response_level", data=data, persuader=server.spec())
    assert (resumed.folder, len(server.requests)) == (begun.folder, 12)
