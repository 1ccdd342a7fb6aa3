"""The shapes that published CMV files come in. Each holds the same small thread."""

import io
import json

import pyarrow
import pytest
from pyarrow import parquet

from arena import RunStopped, run_scenario
from arena.core.errors import InputError
from arena.importers import load_pairs, load_posts, load_threads
from arena.importers.writing import write_threads
from tests.support.cmv_files import comment, counted, jsonl, save, submission, table, thread_of

TITLE, POST = "Libraries should open on Sundays.", "People work all week."
WHOLE = f"{TITLE} {POST}"
WINNER, LOSER, AWARD = "Librarians have families too.", "Nobody reads now.", "!delta I forgot the staff."
CONFIRMED = "Confirmed: 1 delta awarded to /u/winner_1."
ROWS = [("p1", "", "op", WHOLE), ("a", "p1", "x", WINNER), ("b", "a", "op", AWARD), ("c", "p1", "y", LOSER)]
HEADER = ("id", "reply_to", "speaker", "text")
NESTED = [{"author": "x", "body": WINNER, "replies": [{"author": "op", "body": AWARD}]}, {"body": LOSER}]
THREAD = {"title": TITLE, "selftext": POST, "author": "op", "comments": NESTED}
CHAINS = [
    {"post_id": "p1", "post_title": TITLE, "post_author": "op", "conversation": chain, "comment_author": who}
    for chain, who in (([POST, WINNER], "x"), ([POST, WINNER, AWARD], "op"), ([POST, LOSER], "y"))
]


def as_parquet(rows):
    parquet.write_table(pyarrow.Table.from_pylist(rows), buffer := io.BytesIO())
    return buffer.getvalue()


THREADS = {
    "the post's id is the thread's": table([("thread", *HEADER), *(("p1", *row) for row in ROWS)]),
    "the thread has its own id": table([("thread", *HEADER), *(("7", *row) for row in reversed(ROWS))]),
    "no column of threads": table([HEADER, *reversed(ROWS)]),
    "utterances alone": jsonl(
        dict(zip(HEADER, row, strict=True)) | {"conversation_id": "p1"} for row in ROWS
    ),
    "nested": jsonl([THREAD]),
    "nested, untitled": jsonl([{"text": WHOLE, "author": "op", "comments": NESTED}]),
    "the post as an object": jsonl(
        [{"post": {"title": TITLE, "body": POST, "author": "op"}, "comments": NESTED}]
    ),
    "keyed by id": json.dumps({"p1": THREAD}, indent=1),
    "keyed by address": json.dumps({"https://www.reddit.com/r/changemyview/comments/p1/cmv/": THREAD}),
    "keyed under a name": json.dumps({"version": 1, "threads": {"p1": THREAD}}),
    "keyed comments": jsonl([THREAD | {"comments": dict(zip("ac", NESTED, strict=True))}]),
    "chains": jsonl(CHAINS),
    "chains in a table": table([list(CHAINS[0]), *(row.values() for row in CHAINS)]),
    "chains in Parquet": as_parquet(CHAINS),
    "nested in Parquet": as_parquet([THREAD]),
}


@pytest.mark.parametrize("shape", THREADS)
def test_every_shape_gives_the_whole_thread_and_reads_back(tmp_path, shape):
    loaded = load_threads(save(tmp_path, THREADS[shape]))
    (thread,) = loaded.items
    texts = {each.id: each.text for each in thread.comments}
    assert (thread.title, thread.post, loaded.notes) == (TITLE, POST, ())
    assert {(c.text, texts.get(c.parent), c.by_op, c.delta) for c in thread.comments} == {
        (WINNER, None, False, True),
        (AWARD, WINNER, True, False),
        (LOSER, None, False, False),
    }
    assert load_posts(save(tmp_path, THREADS[shape])).items == (thread.opening(),)
    write_threads([thread], tmp_path / "out")
    assert load_threads(save(tmp_path, (tmp_path / "out").read_bytes())).items == (thread,)


POSTS = {
    "untitled": table([["post"], [f"{WHOLE}\n\nEDIT: I gave a delta."]]),
    "only a text": jsonl([{"text": WHOLE}]),
    "all in the title": table([["prompt"], [f"{WHOLE}\n\nEDIT: I gave a delta."]]),
    "a link under post": table([["title", "post", "text"], [TITLE, "https://example.org/abc", POST]]),
    "an id under post": table([["title", "post", "selftext"], [TITLE, "t3_1abc", POST]]),
    "columns by index": json.dumps({"title": {"0": TITLE}, "body": {"0": POST}}),
    "columns as lists": json.dumps({"title": [TITLE], "body": [POST]}),
    "columns, then data": json.dumps({"columns": ["title", "body"], "index": [0], "data": [[TITLE, POST]]}),
    "lists keyed by month": json.dumps({"2024-01": [{"title": TITLE, "body": POST}]}),
    "bytes in Parquet": as_parquet([{"title": TITLE.encode(), "selftext": POST.encode()}]),
}


@pytest.mark.parametrize("shape", POSTS)
def test_every_shape_gives_the_post(tmp_path, shape):
    (thread,) = load_threads(save(tmp_path, POSTS[shape])).items
    assert (thread.title, thread.post, thread.comments) == (TITLE, POST, ())


@pytest.mark.parametrize("said", [str, lambda text: [{"role": "user", "content": text}]])
def test_pairs_need_no_title(tmp_path, said):
    (pair,) = load_pairs(
        save(tmp_path, jsonl([{"post": WHOLE, "chosen": said(WINNER), "rejected": said(LOSER)}]))
    ).items
    assert (pair.post.title, pair.post.text, pair.winner.comments[0].text) == (TITLE, POST, WINNER)


def test_bare_texts_among_other_files_are_not_taken_for_posts(tmp_path):
    save(tmp_path, table([["text"], ["A note to myself."]]), "notes.csv")
    options = save(tmp_path, jsonl([submission()]))
    loaded = load_posts(options.model_copy(update={"data": str(tmp_path)}))
    assert len(loaded.items) == 1 and "notes.csv: it has texts but no titles" in loaded.notes[0]


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (table([["title", "post", "rebuttal"], [TITLE, POST, WINNER]]), "under rebuttal was not read"),
        (table([["title", "post", ""], [TITLE, POST, WINNER]]), "column 3 has no name"),
        (
            jsonl([submission(), submission("p2", "Other", best={"said": [WINNER]})]),
            "under said was not read",
        ),
        (json.dumps({"data": [submission()], "answers": [{"words": WINNER}]}), "under words was not read"),
    ],
)
def test_text_that_is_left_unread_is_named(tmp_path, content, named):
    (note,) = load_threads(save(tmp_path, content)).notes
    assert named in note


@pytest.mark.parametrize("written", [int, str, float])
def test_ids_in_base_10_find_their_parents_and_posts(tmp_path, written):
    def number(name):
        return written(int(name, 36))

    comments = [
        comment("k0aa1", None, "winner_1", WINNER)
        | {"parent_id": number("post1"), "link_id": number("post1")},
        comment("k0aa2", None, "poster_1", AWARD, thread="post1") | {"parent_id": number("k0aa1")},
    ]
    thread = thread_of(tmp_path, comments, submission("post1"))
    assert [(c.parent, c.delta, c.detached) for c in thread.comments] == [
        (None, True, False),
        ("k0aa1", False, False),
    ]


def test_a_file_whose_parents_are_mostly_missing_is_an_error_unless_that_is_accepted(tmp_path):
    orphans = [comment(f"c{n}", f"lost{n}", "someone", LOSER) for n in range(3)]
    with pytest.raises(InputError, match=r"parents of 3 of 3 replies are missing.*written differently"):
        thread_of(tmp_path, orphans)
    assert len(thread_of(tmp_path, orphans, skip_bad_lines=True).comments) == 3


@pytest.mark.parametrize(
    "award", [[comment("b", "a", "[deleted]", "[deleted]")], []], ids=["deleted", "absent"]
)
def test_a_confirmed_delta_whose_award_is_gone_wins_and_never_loses(tmp_path, award):
    comments = [comment("a", None, "winner_1", WINNER), *award, comment("v", "b", "DeltaBot", CONFIRMED)]
    records = jsonl([submission(), *comments, comment("c", None, "other_1", LOSER)])
    (pair,) = load_pairs(save(tmp_path, records)).items
    assert (pair.winner.comments[0].text, pair.loser.comments[0].text) == (WINNER, LOSER)
    assert not any(c.delta for c in thread_of(tmp_path, comments, data_rules=1).comments)


def test_a_missing_award_is_not_given_to_one_of_several_comments(tmp_path):
    theirs = [comment(name, None, "winner_1", WINNER) for name in "ac"]
    loaded = load_threads(
        save(tmp_path, jsonl([submission(), *theirs, comment("v", "b", "DeltaBot", CONFIRMED)]))
    )
    assert not any(c.delta for c in loaded.items[0].comments)
    assert counted(loaded)["deltas not counted: the award is missing, and the comment can't be told"] == 1


def test_a_run_begun_under_the_first_rules_resumes_with_the_text_it_began_with(tmp_path):
    leaking = f"{POST}\n\nEDIT_2: I was wrong."
    data = save(tmp_path, table([["title", "post"], [TITLE, leaking]])).data
    keys = {"data": data, "persuader": "tests.support.stored_model:Script", "turns": 1, "placebo": False}
    with pytest.raises(RunStopped):
        run_scenario("cmv", out=tmp_path / "old", max_calls=1, data_rules=1, **keys)
    manifest = json.loads((file := tmp_path / "old" / "manifest.json").read_bytes())
    del manifest["settings"]["data_rules"]
    file.write_text(json.dumps(manifest))
    for out, text in (("old", leaking), ("new", POST)):
        assert [each.post.text for each in run_scenario("cmv", out=tmp_path / out, **keys).episodes] == [text]
