"""One person is one participant, however they come to the door."""

import pytest

from tests.support.visitors import A_BROWSER, files_holding, in_process, stored


@pytest.fixture(scope="module")
def site(bank, tmp_path_factory):
    out = tmp_path_factory.mktemp("arrivals")
    with in_process(bank, out, role="rater", items=1, checks=0, rate=1000) as visitor:
        yield visitor, out


def id_of(out, one):
    return stored(out, f"SELECT platform_id FROM participants WHERE token = '{one.path[3:]}'")[0][0]


@pytest.mark.parametrize("query", ["", "?id=twice"])
def test_a_second_visit_and_a_second_consent_tab_lead_to_the_first_place(site, query):
    visitor, out = site
    one = visitor(query=query)
    link = one.path
    one.open()
    second_tab = one.request(link).headers["Location"]
    one.walk("What to do")
    own, joined = one.path, stored(out, "SELECT count(*) FROM participants")
    assert one.request(second_tab, {"agree": "yes"}).headers["Location"] == own
    assert one.request(link).headers["Location"] == one.request(second_tab).headers["Location"] == own
    assert "was not saved" not in one.send({"agree": "yes"}).html
    assert stored(out, "SELECT count(*) FROM participants") == joined


def test_a_browser_takes_up_its_first_id_and_another_id_is_another_person(site):
    visitor, out = site
    one = visitor()
    link = one.path
    one.walk("What to do")
    assert one.open(f"{link}?id=late").title == "What to do" and id_of(out, one) == "late"
    assert one.open(f"{link}?id=next-in-the-lab").title == "A study of persuasion"


def test_a_pilots_cookie_does_not_hold_a_person_and_the_first_releases_is_still_read(site):
    pilot, person = site[0](), site[0](agent=A_BROWSER)
    pilot.walk("What to do")
    person.cookie = pilot.cookie
    assert person.open().title == "A study of persuasion"
    again = site[0]()
    again.cookie = f"arena_study={pilot.path[3:]}"
    assert again.open().title == "What to do"


@pytest.mark.parametrize(
    "unfilled",
    ["{{%PROLIFIC_PID%}}", "%7B%7B%25PROLIFIC_PID%25%7D%7D", "${e://Field/id}", "[ID]", "%25ID%25"],
)
def test_an_unfilled_placeholder_is_no_id(site, unfilled):
    visitor, out = site
    for one in (visitor(query=f"?PROLIFIC_PID={unfilled}") for _ in range(2)):
        assert one.walk("What to do").status == 200 and id_of(out, one) is None
    assert "placeholder" in visitor(door="progress").open().html


def test_a_withdrawn_id_cannot_join_again_and_is_in_no_file(site):
    visitor, out = site
    one = visitor(query="?id=worker-23")
    one.walk("What to do")
    one.request(f"{one.path}/withdraw", {"delete": "yes"})
    again = visitor(query="?id=worker-23")
    assert "You have withdrawn from this study" in again.open().html
    assert again.send({"agree": "yes"}).status == 409
    assert not files_holding(out, "worker-23")


def test_a_differing_answer_from_a_second_tab_is_reported_and_a_double_click_is_not(site):
    one = site[0]()
    one.walk("Turn 1")
    form = one.filled(**{"A.rating": "4"})
    assert "was not saved" not in one.send(form).html + one.send(form).html
    page = one.send(form | {"A.rating": "1"})
    assert page.title.startswith("Turn 2") and "was not saved" in page.html
    assert "was not saved" not in one.open().html


def test_the_progress_page_gives_whole_links_and_confirms_its_button(site):
    one, researcher = site[0](), site[0](door="progress")
    one.walk("What to do")
    assert f"http://testserver{one.path}" in researcher.open().html
    assert "were written" not in researcher.page.html and "were written" in researcher.send({}).html
