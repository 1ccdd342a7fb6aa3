"""Each role from consent to code, at both widths. Set ARENA_SCREENSHOTS to a folder to keep the pages."""

import os
import re
from pathlib import Path

import pytest

from arena import load_run
from tests.support.browser import chromium, opened  # noqa: F401
from tests.support.visitors import Served

pytestmark = pytest.mark.browser

ROLES = {
    "forecaster": {"turns": 1},
    "annotator": {},
    "persuadee": {"ethics": "EC-1", "persuader": "planted", "turns": 2},
    "persuader": {},
}
SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
FILL = """() => {
  for (const set of document.querySelectorAll(".pick")) set.querySelectorAll("input")[1].click();
  for (const box of document.querySelectorAll("[type=checkbox]")) box.click();
  return document.documentElement.scrollWidth;
}"""


def walk(page, name, width):
    for number in range(12):
        title = page.title()
        assert page.evaluate(FILL) <= width, f"{title} scrolls sideways"
        for box in page.locator("textarea").all():
            box.fill("Buses carry more people than <cars> do.")
        if title.startswith("Turn"):
            page.locator("label[for='A.belief.hold']").dblclick()
            assert page.locator("[id='A.belief.hold'] + output").inner_text() == "69%"
        if folder := os.environ.get("ARENA_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{number}.png", full_page=True)
        if title == "Thank you":
            return page.locator(".code").inner_text()
        while (onward := page.get_by_role("button", name="Next")).is_visible():
            onward.click()
        with page.expect_navigation():
            page.locator("button:visible").first.click()
    raise AssertionError("the study never ends")


@pytest.mark.parametrize("role", ROLES)
def test_a_role_can_be_finished_on_a_phone_and_on_a_desktop(bank, tmp_path, chromium, role):  # noqa: F811
    with Served(bank=bank, out=tmp_path, role=role, items=1, checks=0, pilot=True, **ROLES[role]) as study:
        for screen, context in SCREENS.items():
            with opened(chromium, **context) as tab:
                tab.page.goto(study.join)
                code = walk(tab.page, f"{role}-{screen}", context["viewport"]["width"])
                assert re.fullmatch(r"[0-9A-F]{8}", code)
                tab.page.go_back()
                assert tab.page.title() == "Thank you", "going back shows the present step, and no old form"
                assert not tab.errors
                assert all(url.startswith(f"http://127.0.0.1:{study.port}/") for url in tab.requests)
    run = load_run(tmp_path)
    (roster,) = (table for table in run.manifest.tables if table.key == "participants")
    assert [row[:2] for row in roster.rows] == [("pilot 001", "finished"), ("pilot 002", "finished")]
