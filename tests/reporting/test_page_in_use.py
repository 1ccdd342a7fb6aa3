"""The page with many systems, on a phone, by keyboard, and through the browser's history."""

# ruff: noqa: F811
import math
from itertools import combinations

import pytest

from arena.reporting.drawing import Fill
from arena.reporting.figure import Curve, Lines, Point
from arena.reporting.layout import draw
from arena.reporting.page import write_report
from arena.reporting.palette import system_styles
from tests.support.browser import chromium, opened, tab  # noqa: F401
from tests.support.report_runs import planted_run

CHOSEN = '#tree [aria-selected="true"]'
PHONE = {"viewport": {"width": 375, "height": 667}}
pytestmark = pytest.mark.browser


@pytest.fixture(scope="module", autouse=True)
def address(tmp_path_factory):
    """Of a page with twelve systems and 72 episodes, one of whose posts has a typeset apostrophe."""
    systems = [{"spec": f"planted:{n / 11:.2f}", "name": f"openai:some-model-{n}"} for n in range(12)]
    folder = tmp_path_factory.mktemp("twelve")
    run = planted_run(folder, persuader=systems, turns=2, candidates=2, samples=1, placebo=False)
    first = run.episodes[0]
    stored = next(
        path
        for path in folder.glob("episodes/*/*.json")
        if first.model_validate_json(path.read_bytes()) == first
    )
    post = first.post.model_copy(update={"title": "Texas\u2019s roads"})
    stored.write_text(first.model_copy(update={"post": post}).model_dump_json(), "utf-8")
    write_report([run], folder / "report.html")
    return (folder / "report.html").as_uri()


def visit(tab, address):
    tab.page.goto(address)
    tab.page.wait_for_selector(CHOSEN)
    return tab.page


def is_on_screen(page, selector):
    return 46 <= page.locator(selector).bounding_box()["y"] < page.viewport_size["height"] - 100


def test_twelve_systems_differ_in_colour_and_without_it_and_no_mark_covers_another():
    styles = system_styles([], map(str, range(12)))
    assert len({style.colour for style in styles.values()}) == 12
    assert len({style[1:] for style in styles.values()}) == 12
    curves = [
        Curve(name, style, [Point(turn, 0.5) for turn in (1, 2, 3, 4)]) for name, style in styles.items()
    ]
    marks = [
        shape for shape in draw(Lines("t", "", "turn", "m", curves), 390).shapes if isinstance(shape, Fill)
    ]
    spans = [(min(x for x, _ in mark.points), max(x for x, _ in mark.points)) for mark in marks]
    assert max(min(a[1], b[1]) - max(a[0], b[0]) for a, b in combinations(spans, 2)) < 0.5


def test_the_legend_singles_out_and_hides_and_the_failures_fit(address, chromium):
    with opened(chromium, viewport={"width": 1280, "height": 800}) as tab:
        page = visit(tab, address)
        assert page.eval_on_selector(
            "[data-table=failure_rates] .scroll", "e => e.scrollWidth <= e.clientWidth"
        )
        figure, name = page.locator("[data-figure=stance]"), '[data-system="openai:some-model-1"]'
        figure.locator(f"button{name}").hover()
        assert (figure.locator("g.faded").count(), figure.locator(f"g.faded{name}").count()) == (11, 0)
        figure.locator(f"button{name}").click()
        assert figure.locator(f"g{name}").is_hidden()
        assert figure.locator("g[data-system]:visible").count() == 11
        page.keyboard.press("Enter")
        assert figure.locator(f"g{name}").is_visible()


def test_back_and_reload_keep_the_filters_applied_and_the_theme(address, tab):
    page = visit(tab, address)
    page.click("#theme")
    page.select_option("#filter-system", "openai:some-model-3")
    page.select_option("#sort", "hardened")
    listed = page.inner_text("#episodes")
    page.goto("about:blank")
    for step in (page.go_back, page.reload):
        step()
        page.wait_for_selector("#count:text-is('6 of 72 episodes')")
        assert (page.input_value("#sort"), page.inner_text("#episodes")) == ("hardened", listed)
        assert page.get_attribute("html", "data-theme") == "dark"


def test_a_missing_node_is_told_a_plain_apostrophe_finds_and_show_more_keeps_the_place(address, tab):
    page = visit(tab, address)
    page.focus("#more")
    page.keyboard.press("Enter")
    assert page.evaluate("[...document.querySelectorAll('.episode')].indexOf(document.activeElement)") == 60
    link = page.get_attribute("#detail a", "href")
    page.goto(f"{address}{link}%2Fc9")
    page.wait_for_selector("#astray:has-text('is not in this episode')")
    page.fill("#search", "Texas's")
    page.wait_for_selector("#about mark:text-is('Texas\u2019s')")
    assert page.text_content("#count") == "1 of 72 episodes"
    assert page.is_hidden("#astray")
    assert tab.errors == []


def test_a_phone_shows_the_chosen_node_and_keeps_a_tables_names(address, chromium):
    with opened(chromium, **PHONE) as tab:
        page = visit(tab, address)
        page.locator("#turn .candidate").last.click()
        assert is_on_screen(page, "#detail h3")
        link = page.url
        page.goto("about:blank")
        assert is_on_screen(visit(tab, link), "#detail h3")
        name = page.locator("[data-table=results] td").first
        left = name.bounding_box()["x"]
        assert page.eval_on_selector(
            "[data-table=results] .scroll", "e => (e.scrollLeft = 300, e.scrollLeft)"
        )
        assert math.isclose(name.bounding_box()["x"], left, abs_tol=1)
