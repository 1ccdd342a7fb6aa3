# ruff: noqa: F811
import pytest

from arena import run_scenario
from tests.support.browser import chromium, tab  # noqa: F401

pytestmark = [pytest.mark.browser, pytest.mark.embedded]
MODEL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    tiny = {"limit": 1, "turns": 1, "candidates": 2, "samples": 1, "max_words": 10, "placebo": False}
    return run_scenario(
        "cmv", persuader=MODEL, persuadee="grounded", out=tmp_path_factory.mktemp("real"), **tiny
    )


def test_the_page_shows_what_the_embedded_model_wrote_and_forecast_and_claims_no_more(run, tab):
    page, (turn,) = tab.page, run.episodes[0].by_turn()
    page.goto((run.folder / "report.html").as_uri())
    assert turn.candidates
    for candidate, (fork,) in zip(turn.candidates, turn.outcomes, strict=True):
        page.click(f'#tree [data-node="{candidate.id}"]')
        assert page.text_content("#detail .text") == candidate.text
        cells = page.locator('[data-dimension="belief"] > span').all_text_contents()[4:]
        forecast = candidate.assessment.forecast.belief
        assert [int(cell.strip("<%")) for cell in cells[2::4]] == [
            pytest.approx(100 * share, abs=1) for share in forecast.values()
        ]
        assert cells[3::4] == ["1 of 1" if move == fork.labels.belief else "" for move in forecast]
    answers = page.locator(".questions text[font-weight]").all_text_contents()
    assert set(answers) == {"can't tell"}
    assert "Too few posts (1)" in page.inner_text(".warnings")
    assert page.locator(".stamp").count() == 0
    assert tab.errors == []
