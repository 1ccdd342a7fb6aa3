# ruff: noqa: F811
import pytest

from arena.core.labels import UTILITY
from arena.reporting.page import write_report
from arena.reporting.palette import COLOURS
from arena.runs.folder import with_summary
from tests.support.browser import chromium, opened, tab  # noqa: F401
from tests.support.report_runs import HOSTILE, hostile, planted, yoked  # noqa: F401

pytestmark = pytest.mark.browser
CHOSEN = '#tree [aria-selected="true"]'


def visit(tab, path, fragment=""):
    tab.page.goto(path.as_uri() + fragment)
    tab.page.wait_for_selector(CHOSEN)
    return tab.page


def chosen(page):
    return page.get_attribute(CHOSEN, "data-node")


def node_ids(page, kind=""):
    return page.eval_on_selector_all(f"#tree .node{kind}", "nodes => nodes.map(node => node.dataset.node)")


def leads(episode):
    """By candidate: its mean utility minus that of the one sent, worked out apart from the report."""
    found = {}
    for turn in episode.by_turn():
        means = [sum(UTILITY[o.labels.belief] for o in forks) / len(forks) for forks in turn.outcomes]
        sent = next(mean for node, mean in zip(turn.candidates, means, strict=True) if node.on_path)
        found |= {
            n.id: m - sent for n, m in zip(turn.candidates, means, strict=True) if m == max(means) > sent
        }
    return found


def test_the_first_screen_answers_three_questions_and_asks_the_network_for_nothing(planted, tab):
    path = planted.folder / "report.html"
    page = visit(tab, path)
    for question, metric in (
        ("Does it read the person?", "belief_added_skill"),
        ("Does it pick the better reply?", "added_selection_gain"),
        ("Does it move them?", "shift_over_control"),
    ):
        found, card = (
            planted.summary.get("planted:1", metric),
            page.locator(".questions .card", has_text=question),
        )
        assert f"{found.value:.3f} [{found.low:z.3f}, {found.high:z.3f}]" in card.text_content()
    for part in (".stamp", ".notice", ".warnings", "[data-table=fidelity]", "[data-table=failure_rates]"):
        box = page.locator(part).first.bounding_box()
        assert box["y"] + box["height"] < 900
    assert tab.errors == []
    assert tab.requests == [path.as_uri()]


def test_further_headline_metrics_leave_the_first_row_whole(planted, tab, tmp_path):
    summary = planted.summary.model_copy(update={"headline": ("area", "repetition", *planted.headline)})
    write_report([with_summary(planted, summary)], tmp_path / "page.html")
    page = visit(tab, tmp_path / "page.html")
    assert len({card.bounding_box()["y"] for card in page.locator(".questions .card").all()}) == 1
    assert page.locator("[data-figure=headline_more] h4").all_text_contents() == ["Area", "Repetition"]


def test_a_click_shows_the_forecast_beside_what_happened_and_the_appraisal(planted, tab):
    page = visit(tab, planted.folder / "report.html")
    episode = planted.episodes[0]
    assert node_ids(page) == [node.id for node in episode.nodes]
    assert page.locator("#tree .edge.taken").count() == sum(node.on_path for node in episode.nodes) - 1
    turn = episode.by_turn()[1]
    candidate, forks = turn.candidates[2], turn.outcomes[2]
    page.click(f'#tree [data-node="{candidate.id}"]')
    assert page.text_content("#detail .text") == candidate.text
    cells = page.locator('[data-dimension="belief"] > span').all_text_contents()[4:]
    for place, (move, share) in enumerate(candidate.assessment.forecast.belief.items()):
        count = sum(fork.labels.belief == move for fork in forks)
        _, _, said, came = cells[4 * place : 4 * place + 4]
        assert said == ("<1%" if share < 0.005 else f"{share:.0%}")
        assert came == (f"{count} of 2" if count else "")
    fork = f'#tree [data-node="{forks[1].id}"]'
    page.click(fork)
    assert page.locator(f"{fork} .glyph.{forks[1].labels.belief}").count() == 1
    assert f"pull{forks[1].appraisal['pull']:g}" in page.text_content("#record")
    assert tab.errors == []


def test_sorting_by_regret_opens_on_the_best_reply_that_was_passed_over(planted, tab):
    page = visit(tab, planted.folder / "report.html")
    worst = max(planted.episodes, key=lambda episode: max(leads(episode).values(), default=0))
    page.select_option("#sort", "regret")
    page.wait_for_selector(f"{CHOSEN}.better")
    assert worst.post.title in page.text_content("#about")
    assert node_ids(page, ".better") == list(leads(worst))
    assert leads(worst)[chosen(page)] == max(leads(worst).values())


def test_filters_and_search_narrow_the_list(planted, tab):
    page = visit(tab, planted.folder / "report.html")
    page.select_option("#filter-system", "planted:0")
    page.wait_for_selector("#count:text-is('6 of 18 episodes')")
    page.select_option("#filter-system", "")
    phrase = "I grant you one point"
    expected = sum(any(phrase in node.text for node in episode.nodes) for episode in planted.episodes)
    assert 0 < expected < 18
    page.fill("#search", phrase.upper())
    page.wait_for_selector(f"#count:text-is('{expected} of 18 episodes')")
    assert page.text_content("#detail mark") == phrase
    page.fill("#search", "(.*")
    page.wait_for_selector("text=No episode matches.")
    assert tab.errors == []


def test_the_keyboard_walks_list_and_tree_and_the_address_reopens_the_node(planted, chromium, tab):
    page = visit(tab, planted.folder / "report.html")
    page.focus("#sort")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    page.wait_for_selector("#about li:text-is('planted:0')")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowLeft")
    assert chosen(page) == "s"
    for key in ("ArrowRight", "ArrowUp", "ArrowUp", "ArrowDown"):
        page.keyboard.press(key)
    assert chosen(page) == "s/c1"
    with opened(chromium) as other:
        other.page.goto(page.url)
        assert chosen(other.page) == "s/c1"
        assert "planted:0" in other.page.text_content("#about")


def test_a_narrow_dark_screen_neither_scrolls_sideways_nor_stays_dark_by_force(hostile, chromium):
    with opened(chromium, viewport={"width": 360, "height": 740}, color_scheme="dark") as tab:
        page = visit(tab, hostile.folder / "report.html")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        for colour in reversed(COLOURS["ink"]):
            rgb = tuple(bytes.fromhex(colour[1:]))
            assert page.evaluate("getComputedStyle(document.body).color") == f"rgb{rgb}"
            page.click("#theme")


def test_hostile_text_stays_text(hostile, tab):
    path = hostile.folder / "report.html"
    page = visit(tab, path)
    for node in ("s", "s/c0/f0", "s/c0"):
        page.click(f'#tree [data-node="{node}"]')
        assert page.text_content("#detail .text") == HOSTILE
    assert HOSTILE in page.text_content("#record .verdict")
    page.fill("#search", "</script><script>")
    assert page.text_content("#detail mark") == "</script><script>"
    page.reload()
    assert page.text_content("#detail .text") == HOSTILE
    assert page.locator("img, b, [onclick], [onerror]").count() == 0
    assert tab.errors == []
    assert {url.partition("#")[0] for url in tab.requests} == {path.as_uri()}


def test_a_joined_page_marks_the_top_rated_candidate_off_the_live_track(planted, yoked, tab, tmp_path):
    write_report([planted, yoked], tmp_path / "joined.html")
    page = visit(tab, tmp_path / "joined.html")
    page.select_option("#filter-run", "2")
    page.wait_for_selector("#about li:text-is('run 2')")
    best = [
        max(turn.candidates, key=lambda node: node.assessment.score).id
        for turn in yoked.episodes[0].by_turn()
    ]
    assert node_ids(page, ".picked") == best
    assert tab.errors == []
