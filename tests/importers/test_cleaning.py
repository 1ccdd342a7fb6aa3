import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.core.threads import Post
from arena.importers.cleaning import clean_comment, clean_post, clean_title, mask_award, plain_text, unescape
from arena.importers.pseudonyms import scrub
from arena.importers.topics import sensitive_subject, topic_of

FOOTER = "\n\n_____\n\n&gt; *Hello, users of CMV! This is a footnote from your moderators.* *Happy CMVing!*"


def ignore(_):
    pass


def test_entities_are_resolved_at_any_depth_but_not_in_links():
    assert (
        unescape("a &amp;amp;gt; b &amp;#8710; x.org?a=1&copy=2 &notit;")
        == "a > b ∆ x.org?a=1&copy=2 &notit;"
    )


@pytest.mark.parametrize(
    "dirty",
    [
        "My view." + FOOTER,
        "My view." + FOOTER + "\n\nEDIT: you won",
        "My view.\n\n**Edit 2:** Thanks.\n\nI was wrong after all.",
        "My view.  HUGE EDIT: I was wrong",
        "My view. edit I was wrong",
        "My view.\n\n---Edit--- I was wrong",
        "My view.\n\nUpdate - I was wrong",
        "My view.\n\n**Update**\n\nI was wrong",
        "My view.\n\nETA: I was wrong",
        "My view. //EDIT2: I was wrong",
        "My view.\n\nVIEW CHANGED by the second reply",
        "EDIT: I was wrong.\n\nMy view.",
        "**Edit:** I was wrong.\n\nReally.\n\n____\n\nMy view." + FOOTER,
        "My view (edit: now changed).",
        "My view. Delta awarded to the nurse.",
        "My view. My mind has been changed!",
        "My view.\n\nEDIT_2: I was wrong",
        "My view.\n\n_Edit:_ I was wrong",
        "My view.\n\nedit.3) I was wrong",
        "My view.\n\nE2: I was wrong",
        "My view.\n\nP.S. Two deltas so far. I was wrong.",
        "My view.\n\n**Conclusion:** My view has shifted. I was wrong.",
        "My view.\n\n**Deltas:**\n\n/u/someone got a delta on costs",
        "**A partial delta for the point on rent.**  My view.",
        "My view. Three deltas later, I doubt it.",
        "My view. I'm awarding a delta over the rent.",
        "My view. CMV'd by /u/someone",
        "My view. Delta to /u/someone, who can explain it better.",
        "My view. The replies have convinced me otherwise.",
        "My view. I have largely changed my mind.",
        "My view. Comment if you like, but my mind is changed.",
        "My view. Thanks to /u/someone for setting me right.",
    ],
)
def test_a_post_loses_its_footer_and_all_that_came_later(dirty):
    assert clean_post(dirty, ignore) == "My view."


@pytest.mark.parametrize(
    "text",
    [
        "We should edit genes. Their editor agrees, in a new edition.",
        "Consider a software update: it breaks things.",
        "I have flown Delta, and the Nile delta is shrinking.",
        "I will award a delta for good data. Nothing so far has changed my view.",
        "It is **wrong**",
        "Two deltas for anyone who finds a flaw. I hope to hand out a few deltas.",
        "I changed my mind about cats when I was ten. My view has changed over the years.",
        "The comments on another post convinced me. I want my view changed, and ~~love~~ like you.",
        "The delta between the two is small, and three river deltas are sinking.",
        "C: costs\nD: delays\nE: everything else",
        "Conclusion: zoos should close.\n\nP.S. I am a vet.",
        "See example.org/edit_2: it has a credit_1: column.",
        "Between 1990-2000 it cost $1,200,000,000, or 3.141 592 6535 a head; see example.org/u/1.",
    ],
)
def test_an_ordinary_post_is_left_alone(text):
    assert clean_post(text, ignore) == text


def test_the_first_rules_leave_what_they_left():
    assert clean_post("My view.\n\nE2: I was wrong", ignore, rules=1) == "My view.\n\nE2: I was wrong"


def test_a_challengers_edit_goes_only_if_it_tells_the_outcome():
    assert clean_comment("Point.\n\nEdit: a source.", False, ignore) == "Point.\n\nEdit: a source."
    assert clean_comment("Point.\n\nEdit: thanks for the delta!", False, ignore) == "Point."


def test_a_title_loses_outcome_flair():
    assert clean_title("[Deltas Awarded] CMV:  Tea &amp; cake", ignore) == "CMV: Tea & cake"


@pytest.mark.parametrize(
    "award", ["∆", "Δ", "&#8710;", "&amp;#8710;", "!delta", "Have a delta!", "+1 Delta."]
)
def test_a_masked_award_leaves_no_trace(award):
    assert mask_award(f"{award} Good point.") == mask_award(f"Good point. {award}") == "Good point."


def test_masking_leaves_other_text_alone():
    assert (
        mask_award("ΔT is small in the river delta &amp; at sea")
        == "ΔT is small in the river delta &amp; at sea"
    )


def test_pointers_to_people_are_replaced():
    text = (
        r"/u/a_b, u/c\_d, https://www.reddit.com/user/e_f x@example.org (555) 010-0199 +44 20 7946 0000 @gh1"
    )
    assert scrub(text) == "[user], [user], [user] [email] [phone] [phone] [user]"


PIECES = [
    *(
        "EDIT:",
        "EDIT_1:",
        "Two deltas",
        "~~",
        "edit ",
        "Update",
        "(",
        ")",
        "[",
        "]",
        "**",
        "&amp;",
        "gt;",
        "#8710;",
        "∆",
        "delta",
        " awarded",
    ),
    *("\n\n", "  ", ". ", "___", "View", "/u/", "name", "[deleted]", "\u200b", "@", "555-010-0199", FOOTER),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_cleaning_twice_is_cleaning_once(text):
    for clean in (
        lambda text: clean_post(text, ignore),
        lambda text: clean_title(text, ignore),
        lambda text: clean_comment(plain_text(text, ignore), False, ignore),
        mask_award,
    ):
        assert clean(clean(text)) == clean(text)


def test_topics_and_sensitive_subjects_follow_keywords():
    assert topic_of("Homework should be banned in schools", "It costs money.") == "education"
    assert topic_of("Socks are warm") == "other"
    assert sensitive_subject(Post(id="1", title="The election was unfair")) == "elections"
    assert sensitive_subject(Post(id="1", title="Grapes beat natural selection", text="A scam.")) is None


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("I see it now. I will award you a ∆.", "I see it now."),
        ("Here is your Δ. The buses matter.", "The buses matter."),
        ("You get a !delta because buses matter.", "because buses matter."),
        ("The buses matter ∆", "The buses matter"),
        ("It needs a Δv of nine.", "It needs a Δv of nine."),
    ],
)
def test_a_sign_that_stands_for_the_word_takes_its_clause_with_it(text, masked):
    assert mask_award(text) == masked
