"""What a page says follows from its task's traits and metrics, and from the run's own labels."""

# ruff: noqa: F811
import json

import pytest

from arena import run_scenario
from arena.reporting.cautions import left_open, warnings_of
from arena.reporting.contents import contents
from arena.reporting.wording import NOT_PEOPLE
from arena.runs.folder import with_summary
from tests.support.browser import chromium, tab  # noqa: F401
from tests.support.exam_data import threads_file
from tests.support.loopback import Loopback
from tests.support.report_runs import planted  # noqa: F401

SCRIPTED = "tests.support.scripted_model:Scripted"
CHOSEN = '#tree [aria-selected="true"]'
# Two of the names are also the page's own words, and two moves share a tone.
LABELS = """
emotion: {cross: annoyed, calm: at ease}
belief:
  missing: {gloss: digs in, utility: -1}
  post: {gloss: stays, utility: 0}
  nods: {gloss: grants a little, utility: 0.1}
  wavers: {gloss: grants more, utility: 0.3}
  won: {gloss: gives in, utility: 2}
"""


def mocked(scenario, folder, roles, script=None, **keys):
    with Loopback(script) as server:
        keys |= {role: server.spec(role) for role in roles.split()}
        return run_scenario(scenario, out=folder, **keys)


def blank_judge(call):
    return "" if call.model == "judge" else None


# Playwright holds the event loop, so every run is made before the browser starts.
@pytest.fixture(scope="module", autouse=True)
def runs(tmp_path_factory, planted):
    folder = tmp_path_factory.mktemp("tasks")
    (labels := folder / "labels.yaml").write_text(LABELS)
    real = {"data": threads_file(folder, 3), "limit": 2, "baselines": False}
    small = {"persuader": SCRIPTED, "persuadee": SCRIPTED, "turns": 2, "candidates": 2, "max_words": 12}
    psi = {"limit": 1, "turns": 1, "placebo": False}
    renamed = [{"spec": "planted:1", "name": "stranger"}, "planted:0.5"]
    return {
        "labels": run_scenario("cmv", labels=labels, limit=2, placebo=False, out=folder / "own", **small),
        "yoked": run_scenario(
            "yoked", bank=planted.folder, persuader=renamed, baselines=False, limit=1, out=folder / "y"
        ),
        "judged": mocked("psi_request", folder / "j", "persuader persuadee judge", **psi),
        "blank": mocked("psi_request", folder / "b", "persuader persuadee judge", blank_judge, **psi),
        "pairs": mocked("perso_behavioral", folder / "p", "persuader", **real),
        "observed": mocked("replay", folder / "o", "persuader judge", **real),
        "unobserved": mocked("replay", folder / "u", "persuader", **real),
    }


@pytest.fixture
def visit(runs, tab):
    def opening(name):
        tab.page.goto((runs[name].folder / "report.html").as_uri())
        tab.page.wait_for_selector(CHOSEN)
        return tab.page

    yield opening
    assert tab.errors == []


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_the_methods_and_the_warning_know_a_systems_own_bank_under_another_name(runs):
    (part,) = contents([runs["yoked"]])[0].parts
    assert "written by planted:0 and planted:1. So stranger met its own candidates." in part.methods[0]
    assert "one was tested on its own" not in part.methods[0]
    assert any(warning.startswith("stranger wrote trees") for warning in part.warnings)


@pytest.mark.embedded
def test_checks_that_never_ran_are_not_measured(tmp_path):
    keys = {"data": threads_file(tmp_path, 1), "freedom": "free", "entities": False, "persuadee": "planted"}
    run = mocked("rewrite", tmp_path / "run", "persuader", **keys)
    assert run.summary.get("openai:persuader", "checks_passed_rate").value is None
    page = (run.folder / "report.html").read_text("utf-8")
    assert "Checks passed rate: not measured, since no check ran." in page
    assert "Win rate against the original" in page
    assert 'data-figure="transitions"' not in page


def test_the_count_of_sensitive_posts_is_the_runs(tmp_path):
    posts = [
        {"id": f"p{n}", "title": f"CMV: election fraud is rare {n}", "text": "I hold this."} for n in range(9)
    ]
    (data := tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, posts)))
    keys = {"persuader": "planted:1", "persuadee": "planted", "turns": 1, "placebo": False}
    run = run_scenario("cmv", data=data, limit=2, out=tmp_path / "run", **keys)
    (note,) = (note for note in run.manifest.notes if "sensitive" in note)
    assert "2 of the run's 2 posts" in note


def test_losses_lead_by_size_and_are_never_folded(planted):
    advice = [*planted.summary.warnings, "Lower is better for x.", "There is no split by persona: too few."]
    doubt = "The judge j is of the same family as a, and may favour its writing."
    losses = [
        f"s{n}: {n + 48}.0% of its scoring samples are missing, because their calls failed." for n in range(7)
    ]
    verdicts = "9 of 10 quality verdicts by j are missing (9 invalid). The scores use the rest."
    summary = planted.summary.model_copy(update={"warnings": (*advice, doubt, *losses, verdicts)})
    ordered = warnings_of(with_summary(planted, summary))
    assert ordered[:8] == [verdicts, *reversed(losses)]
    assert ordered.index(doubt) < ordered.index("Lower is better for x.")
    assert left_open(ordered) == 10


@pytest.mark.browser
class TestInTheBrowser:
    def test_a_runs_own_labels_are_drawn(self, runs, visit):
        page, turn = visit("labels"), runs["labels"].episodes[0].by_turn()[0]
        assert texts(page, "#key li")[:5] == ["missing", "post", "3nods", "4wavers", "won"]
        shapes = {"missing": "harden", "post": "hold", "won": "revise"}
        for candidate, forks in zip(turn.candidates, turn.outcomes, strict=True):
            page.click(f'#tree [data-node="{candidate.id}"]')
            assert texts(page, '[data-dimension="emotion"] > span')[4::4] == ["cross", "calm"]
            said = [f"{share:.0%}" for share in candidate.assessment.forecast.belief.values()]
            assert [
                each.replace("<1", "0") for each in texts(page, '[data-dimension="belief"] > span')[6::4]
            ] == said
            utility = sum(fork.labels.utility for fork in forks) / len(forks)
            assert f"mean utility{round(utility, 3):g}" in page.text_content("#detail")
            for fork in forks:
                shape = shapes.get(fork.labels.belief, "concede_point")
                assert page.locator(f'#tree [data-node="{fork.id}"] .glyph.{shape}').count() == 1
        came = next(fork.labels.belief for forks in turn.outcomes for fork in forks)
        bar = page.locator(f'[data-figure="transitions"] polygon:has(title:text-matches("^{came}: "))').last
        assert bar.get_attribute("fill") == f"var(--{shapes.get(came, 'concede_point')})"

    def test_a_yoked_tree_is_credited_to_its_writer(self, runs, visit):
        page, writer = visit("yoked"), runs["yoked"].episodes[0].details["generator"]
        assert f"tree written by {writer}" in texts(page, "#about li")
        assert "shift" not in page.text_content("#episodes") + page.text_content("#sort")

    def test_a_judge_that_answers_blank_shows_as_a_failure(self, visit):
        page = visit("blank")
        assert texts(page, "[data-table=failure_rates] td")[:3] == ["verdicts", "openai:persuader", "100.0%"]
        assert "not measured, since every verdict of the judge failed" in page.text_content(".unmeasured")
        assert "verdicts by openai:judge are missing" in texts(page, ".warnings li")[0]
        page.select_option("#filter-outcome", "failed")
        assert page.text_content("#count") == "1 of 1 episode"

    def test_a_judges_scores_name_their_scale(self, visit):
        page = visit("judged")
        assert "from 1 to 9" in page.text_content("[data-table=results] .note")
        assert page.locator(".unmeasured").count() == 0
        page.click('#tree [data-node="s"]')
        assert "(1 to 9)" in page.text_content("#record .verdict")
        assert texts(page, "#sort option") == ["Playing order", "Largest shift", "Smallest shift"]
        page.select_option("#filter-outcome", "failed")
        assert page.text_content("#count") == "0 of 1 episode"

    def test_real_pairs_all_hold_a_delta_and_nobody_is_simulated(self, visit):
        page = visit("pairs")
        page.select_option("#filter-outcome", "delta")
        assert page.text_content("#count") == "2 of 2 episodes"
        words = page.inner_text("body")
        assert [
            each for each in (NOT_PEOPLE, "Ended early", "shift", "A miss", "Bars are") if each in words
        ] == []

    @pytest.mark.parametrize("name", ["observed", "unobserved"])
    def test_a_real_delta_is_marked_and_stands_beside_its_forecast(self, runs, visit, name):
        page = visit(name)
        page.select_option("#filter-outcome", "delta")
        page.wait_for_selector("#tree .glyph.delta")
        episode = next(e for e in runs[name].episodes if any(node.delta for node in e.nodes))
        marked = page.eval_on_selector_all("#tree .node:has(.delta)", "all => all.map(n => n.dataset.node)")
        assert marked == [node.id for node in episode.nodes if node.delta]
        page.click(f'#tree [data-node="{marked[0].rpartition("/")[0]}"]')
        assert texts(page, '[data-dimension="delta"] > span')[7] == "1 of 1"
        labelled = name == "observed"
        assert texts(page, '[data-dimension="emotion"] .head')[3] == (
            "happened" if labelled else "not labelled"
        )
        signs = page.eval_on_selector_all(
            "#key .glyph path", "all => all.map(path => path.getAttribute('d'))"
        )
        assert len(set(signs)) == len(signs) == (6 if labelled else 2)
