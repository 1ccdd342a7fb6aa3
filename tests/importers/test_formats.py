import json

import pytest

from arena.core.data_options import DataOptions
from arena.core.errors import InputError
from arena.files.values import seconds_of, whole_number
from arena.importers import load_dialogues, load_pairs, load_posts, load_threads, thread_key
from arena.importers.titles import split_opening
from tests.support.cmv_files import (
    ALL_FORMATS,
    COMMENTS,
    LOSER,
    POST,
    THREAD_FORMATS,
    TITLE,
    WINNER,
    comment,
    counted,
    jsonl,
    save,
    save_format,
    submission,
)


@pytest.mark.parametrize("name", THREAD_FORMATS)
def test_every_thread_format_gives_the_same_tree(tmp_path, name):
    (thread,) = load_threads(save_format(tmp_path, name)).items
    assert (thread.id, thread.title, thread.post) == ("p1", TITLE, POST)
    assert [(c.id, c.parent, c.by_op, c.delta) for c in thread.comments] == [
        ("a", None, False, True),
        ("b", "a", True, False),
        ("d", None, False, False),
        ("e", "d", True, False),
    ]


@pytest.mark.parametrize("name", ALL_FORMATS)
def test_every_format_gives_the_same_pair(tmp_path, name):
    (pair,) = load_pairs(save_format(tmp_path, name)).items
    assert (pair.post.title, pair.post.text) == (TITLE, POST)
    assert (pair.winner.comments[0].text, pair.loser.comments[0].text) == (WINNER, LOSER)
    assert pair.winner.comments[0].delta and not pair.loser.delta


def test_a_pair_file_beside_whole_threads_gives_its_own_pairs_only(tmp_path):
    options = save_format(tmp_path, "tan_pairs")
    other = [c | {"link_id": "t3_p2"} for c in COMMENTS]
    threads = [submission(comments=COMMENTS), submission("p2", "Other", comments=other)]
    save(tmp_path / "tan_pairs", jsonl(threads), "all.jsonlist")
    assert [pair.post.id for pair in load_pairs(options).items] == ["p1"]
    assert sorted(len(thread.comments) for thread in load_threads(options).items) == [4, 4]


def test_data_lacking_the_kind_asked_for_says_so(tmp_path):
    with pytest.raises(InputError, match="holds no pairs"):
        load_pairs(save(tmp_path, jsonl([submission()])))
    with pytest.raises(InputError, match="holds no dialogues"):
        load_dialogues(save_format(tmp_path, "indexed"))
    with pytest.raises(InputError, match="comments but not their posts"):
        load_posts(save(tmp_path, jsonl(COMMENTS)))
    with pytest.raises(InputError, match="no data given"):
        load_posts(DataOptions())


def test_unknown_columns_can_be_named(tmp_path):
    sheet = "Notes\n\nThese;Text\nZoos help;They fund research\n"
    with pytest.raises(InputError, match=r"these, text.*columns\.title=NAME"):
        load_posts(save(tmp_path, sheet))
    (post,) = load_posts(save(tmp_path, sheet, columns={"title": "These"})).items
    assert (post.title, post.text) == ("Zoos help", "They fund research")
    with pytest.raises(InputError, match='Did you mean "these"'):
        load_posts(save(tmp_path, sheet, columns={"title": "Thesee"}))
    with pytest.raises(InputError, match='Did you mean "title"'):
        load_posts(save(tmp_path, sheet, columns={"titel": "These"}))


def test_a_label_outside_the_columns_numbers_is_not_guessed(tmp_path):
    with pytest.raises(InputError, match=r"line 2: label is \"0\". Write 1 if comment_1 won"):
        load_pairs(save(tmp_path, "title,comment_1,comment_2,label\nT,x,y,0\n"))


def test_posts_that_share_a_title_stay_apart_and_a_shared_id_is_refused(tmp_path):
    posts = load_posts(save(tmp_path, "title,text\nZoos help,One\nZoos help,Two\nZoos help,Two\n")).items
    assert sorted(post.text for post in posts) == ["One", "Two"]
    assert len({post.id for post in posts}) == 2
    with pytest.raises(InputError, match='line 3: the id "1" is already'):
        load_posts(save(tmp_path, "id,title\n1,Zoos help\n1,Tea is best\n"))


@pytest.mark.parametrize("bad", ['{"id": "p9", "title": ', "[1]", '{"what": 1}', "junk"])
@pytest.mark.parametrize("line", [1, 2, 3])
def test_a_bad_line_is_named_or_on_request_counted(tmp_path, bad, line):
    lines = [json.dumps(submission()), json.dumps(submission("p2", "Other"))]
    lines.insert(line - 1, bad)
    with pytest.raises(InputError, match=f"data, line {line}: "):
        load_posts(save(tmp_path, "\n".join(lines)))
    loaded = load_posts(save(tmp_path, "\n".join(lines), skip_bad_lines=True))
    assert (len(loaded.items), counted(loaded)["dropped bad lines"]) == (2, 1)
    assert f"line {line}" in loaded.notes[0]


def test_one_subreddit_is_taken_from_a_dump_of_several(tmp_path):
    records = [submission(subreddit="ChangeMyView"), submission("p2", "Other", subreddit="pics")]
    records.append(comment("x", None, "someone", "Hi", thread="p3"))
    loaded = load_threads(save(tmp_path, jsonl(records), subreddit="r/changemyview"))
    assert [thread.id for thread in loaded.items] == ["p1"]
    assert counted(loaded)["dropped comments: their post is not in the data"] == 1


@pytest.mark.parametrize(
    "title", ["CMV: Zoos do more good than harm.", "CMV: I think that I should not vote"]
)
def test_a_title_run_into_its_post_is_found(title):
    found, text = split_opening(f"{title} This is my reason. And another.")
    assert (thread_key(found), text) == (thread_key(title), "This is my reason. And another.")


def test_numbers_and_dates_are_read_as_spreadsheets_show_them():
    assert {
        whole_number(text) for text in ("-1200", "−1,200", "(1.200)", "1 200-", "-1200,0", "-1.2E+03")
    } == {-1200}
    dates = ("2015-03-14", "14.03.2015", "14 Mar 2015", "March 14, 2015", "42077", "20150314", 1426291200000)
    assert {seconds_of(date) for date in dates} == {1426291200}


def test_what_a_table_leaves_unread_is_told(tmp_path):
    loaded = load_posts(save(tmp_path, "title,essay,date\nZoos help,They do,01/02/2024\n"))
    assert counted(loaded)["repaired rows: date is not YYYY-MM-DD, and was left out"] == 1
    assert "essay is the text" in loaded.notes[0]


def test_a_label_on_the_award_goes_to_the_comment_that_earned_it(tmp_path):
    sheet = "thread,title,id,parent,by_op,comment,delta\np,T,a,,no,Because,0\np,T,b,a,yes,Right,1\n"
    assert [c.delta for c in load_threads(save(tmp_path, sheet)).items[0].comments] == [True, False]


def test_dialogues_that_the_source_left_unpaired_are_mined(tmp_path):
    sheet = "id,success,speaker,text,depth\nx,1,o,View,0\nx,1,a,Good,1\ny,0,o,View,0\ny,0,b,Bad,1\n"
    (pair,) = load_pairs(save(tmp_path, sheet)).items
    assert (pair.winner.comments[0].text, pair.loser.comments[0].text) == ("Good", "Bad")
