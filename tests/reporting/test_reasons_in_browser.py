# ruff: noqa: F811
import pytest

from tests.support.browser import chromium, tab  # noqa: F401
from tests.support.reason_runs import arguing

pytestmark = [pytest.mark.browser, pytest.mark.embedded]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return arguing(tmp_path_factory.mktemp("reasons"))


def test_the_explorer_draws_the_reason_graph_and_a_click_there_chooses_the_message(run, tab):
    page, (episode,) = tab.page, run.episodes
    page.goto((run.folder / "report.html").as_uri())
    page.wait_for_selector("#reasons .meeting")
    drawn = set()
    for number, row in enumerate(page.locator("#reasons tbody tr").all()):
        assert episode.persona.reasons[number] in row.text_content()
        for mark in row.locator(".meeting").all():
            drawn.add((mark.get_attribute("data-node"), f"r{number}", mark.get_attribute("data-outcome")))
    assert drawn == {edge for edge in episode.reason_graph().edges(data="outcome") if edge[1] != "view"}
    last = page.locator("#reasons .meeting").last
    last.click()
    assert page.get_attribute('#tree [aria-selected="true"]', "data-node") == last.get_attribute("data-node")
    assert f"temper {episode.details['traits']['temper']}" in page.text_content("#traits")
    assert tab.errors == []
