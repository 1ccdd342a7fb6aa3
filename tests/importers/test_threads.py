import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.importers import load_dialogues, load_pairs, load_threads
from tests.support.cmv_files import COMMENTS, comment, counted, jsonl, save, submission, thread_of

CHALLENGE = comment("a", None, "winner_1", "An argument.")


def earned(folder, award, giver="poster_1", verdicts=()):
    bot = [comment(f"v{n}", "b", "DeltaBot", verdict) for n, verdict in enumerate(verdicts)]
    thread = thread_of(folder, [CHALLENGE, comment("b", "a", giver, award), *bot])
    return [c.id for c in thread.comments if c.delta]


@pytest.mark.parametrize(
    "award", ["∆", "Δ Yes", "&#8710;", "&amp;#8710;", "&Delta;", "!delta", "!Delta.", "∆I see", "> you\n\n∆"]
)
def test_a_delta_counts_in_every_spelling(tmp_path, award):
    assert earned(tmp_path, award) == ["a"]


@pytest.mark.parametrize(
    "text", ["> ∆", "&gt; Give me a !delta\n\nNo.", "You have 78∆", "`!delta`", "ΔT rose"]
)
def test_a_quoted_sign_or_flair_is_no_delta(tmp_path, text):
    assert earned(tmp_path, text) == []


def test_deltabot_has_the_last_word(tmp_path):
    rejected = "This delta has been rejected."
    assert earned(tmp_path, "∆", verdicts=[rejected]) == []
    assert earned(tmp_path, "∆", verdicts=[rejected, "Confirmed - 1 point awarded"]) == ["a"]
    assert earned(tmp_path, "[deleted]", verdicts=["Confirmed: 1 delta awarded"]) == ["a"]


def test_only_the_op_can_give_the_delta_and_not_to_themselves(tmp_path):
    assert earned(tmp_path, "∆", giver="passer_by", verdicts=["Confirmed: 1 delta awarded"]) == []
    own = [comment("a", None, "poster_1", "More."), comment("b", "a", "poster_1", "∆")]
    assert not any(c.delta for c in thread_of(tmp_path, own).comments)


def test_deleted_accounts_are_not_one_person(tmp_path):
    comments = [CHALLENGE, comment("b", "a", "[deleted]", "∆")]
    thread = thread_of(tmp_path, comments, submission(author="[deleted]"))
    assert [(c.by_op, c.delta) for c in thread.comments] == [(False, False)] * 2


def test_a_reply_to_a_lost_comment_is_kept_but_joins_no_dialogue(tmp_path):
    comments = [
        CHALLENGE,
        comment("b", "a", "[deleted]", "[removed]"),
        comment("c", "b", "poster_1", "∆"),
        comment("d", "gone", "other_1", "Orphan."),
    ]
    shape = [(c.id, c.parent, c.detached, c.delta) for c in thread_of(tmp_path, comments).comments]
    assert shape == [("a", None, False, False), ("c", "a", True, False), ("d", None, True, False)]
    (dialogue,) = load_dialogues(save(tmp_path, jsonl([submission(), *comments]))).items
    assert [c.id for c in dialogue.comments] == ["a"]


def test_a_dialogue_follows_the_branch_with_the_delta_and_no_third_voice(tmp_path):
    turns = ["a - x", "b a op", "c b x", "d c op", "e d x", "f e op", "g b x", "h g op", "i h y"]
    comments = [
        comment(name, parent.strip("-"), author, "∆" if name == "h" else name)
        for name, parent, author in map(str.split, turns)
    ]
    (dialogue,) = load_dialogues(save(tmp_path, jsonl([submission(author="op"), *comments]))).items
    assert "".join(c.id for c in dialogue.comments) == "abgh"


def test_a_mined_loser_was_answered_and_earned_no_delta_elsewhere(tmp_path):
    twins = [comment("f", None, "winner_1", COMMENTS[0]["body"] + "!"), comment("g", "f", "poster_1", "No.")]
    unanswered = comment("h", None, "other_1", COMMENTS[0]["body"])
    (pair,) = load_pairs(save(tmp_path, jsonl([submission(), *COMMENTS, *twins, unanswered]))).items
    assert pair.loser.comments[0].id == "d"


def test_a_very_deep_thread_is_read(tmp_path):
    chain = [comment(str(n), str(n - 1) if n else None, "xy"[n % 2], "Hm") for n in range(3000)]
    (dialogue,) = load_dialogues(save(tmp_path, jsonl([submission(author="y"), *chain]))).items
    assert len(dialogue.comments) == 3000


@given(st.lists(st.tuples(st.integers(-1, 9), st.booleans()), max_size=8), st.randoms(use_true_random=False))
def test_any_tangle_becomes_one_sound_tree_in_any_record_order(tmp_path_factory, links, chance):
    folder = tmp_path_factory.getbasetemp()
    comments = [
        comment(f"c{n}", f"c{parent}" if parent >= 0 else None, f"name_{n}", "[deleted]" if gone else "Text")
        for n, (parent, gone) in enumerate(links)
    ]
    thread = thread_of(folder, comments, skip_bad_lines=True)
    seen = {None}
    for kept in thread.comments:
        assert kept.parent in seen
        seen.add(kept.id)
    assert len(thread.comments) == sum(not gone for _, gone in links)
    chance.shuffle(comments)
    assert thread_of(folder, comments, skip_bad_lines=True) == thread


def test_names_become_pseudonyms_that_are_stable_and_keyed(tmp_path, monkeypatch):
    comments = [*COMMENTS, comment("f", "a", "loser_1", "As winner_1 and /u/poster_1 say.")]
    thread = thread_of(tmp_path, comments)
    assert not any(name in thread.model_dump_json() for name in ("winner_1", "loser_1", "poster_1"))
    assert len({c.author for c in thread.comments}) == 3
    assert thread_of(tmp_path, comments) == thread
    monkeypatch.setenv("ARENA_PSEUDONYM_KEY", "a secret")
    keyed = thread_of(tmp_path, comments)
    assert {c.author for c in keyed.comments}.isdisjoint(c.author for c in thread.comments)
    assert [c.text for c in keyed.comments] == [c.text for c in thread.comments]


def test_the_removal_list_takes_names_and_ids(tmp_path):
    (tmp_path / "removals").write_text("u/LOSER_1  # asked in May\nt1_b\nother_op\n")
    records = [submission(), *COMMENTS, submission("p2", "Other", author="other_op")]
    loaded = load_threads(save(tmp_path, jsonl(records), removal_list=tmp_path / "removals"))
    assert [[c.id for c in thread.comments] for thread in loaded.items] == [["a", "e"]]
    assert counted(loaded)["dropped comments: on the removal list"] == 2


def test_masking_hides_the_award_and_keeps_the_label(tmp_path):
    first, second, *_ = thread_of(tmp_path, COMMENTS, mask_award=True).comments
    assert first.delta and second.text == "I had not thought of students."
