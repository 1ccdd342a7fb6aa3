"""A researcher's way from a table of personas to the tables and the paragraph of a paper."""

import csv
from collections import Counter

import numpy as np
import pytest

import arena
from arena import check
from arena.agents.planted import world
from arena.analysis.comparison import compare
from arena.analysis.splits import bands
from arena.analysis.strategy_tags import tags_of
from arena.core.labels import APPEALS, UTILITY
from arena.core.words import is_english, word_count
from arena.reporting.contents import contents
from arena.reporting.methods import methods_paragraphs
from arena.reporting.paper import write_paper
from arena.run import main
from tests.support.loopback import Loopback
from tests.support.probed_runs import rows_of

TINY = {"limit": 2, "turns": 1, "candidates": 2, "samples": 1}
CHINESE = "我认为城市不需要公共汽车，因为它们整天都是空的。"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("personas") / "people.csv"
    rows = "".join(f"p{n},A person.,{20 + 5 * n},{'north' if n else 'south'}\n" for n in range(12))
    path.write_text(f"name,description,age,region\n{rows}")
    return path


@pytest.fixture(scope="module")
def run(table):
    keys = {"personas": table, "assign": "one", "by": "stubbornness,facts.age,facts.region,facts.height"}
    return arena.run_scenario(
        "planted", persuader="planted", limit=36, turns=2, out=table.parent / "run", **keys
    )


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_one_persona_a_post_is_balanced_and_kept_under_a_higher_limit(run, table, tmp_path):
    assert set(Counter(case.partition("+")[2] for case in run.manifest.cases).values()) == {3}
    fewer = arena.run_scenario("planted", personas=table, assign="one", out=tmp_path, **TINY)
    assert list(fewer.manifest.cases) == list(run.manifest.cases)[:2]


def test_results_are_split_by_facts_and_drawn_traits_and_a_thin_split_says_so(run):
    own = [each for each in run.summary.splits if (each.system, each.metric) == ("planted", "shift")]
    ages = {each.group: each for each in own if each.by == "facts.age"}
    assert {name: each.n for name, each in ages.items()} == {"20 to 35": 12, "40 to 55": 12, "60 to 75": 12}
    rows = [row for row in read(run.folder / "episodes.csv") if row["system"] == "planted"]
    young = [float(row["shift"]) for row in rows if float(row["facts.age"]) <= 35]
    assert ages["20 to 35"].value == pytest.approx(np.mean(young))
    easy, _, stubborn = (each.value for each in own if each.by == "stubbornness")
    assert easy > stubborn
    assert any(
        "facts.region" in each and "too few posts" in each and "south" in each
        for each in run.summary.warnings
    )
    assert any("no split by facts.height" in each for each in run.summary.warnings)


def test_equal_numbers_share_a_band_and_a_missing_one_has_its_own():
    assert bands([1, 1, 1, 1, 2, 3, 4, 5, 6, None]) == {
        1: "1",
        2: "2 to 3",
        3: "2 to 3",
        4: "4 to 6",
        5: "4 to 6",
        6: "4 to 6",
        None: "unknown",
    }


def test_an_unknown_field_is_refused():
    with pytest.raises(arena.InputError, match=r"write facts\.age"):
        arena.run_scenario("planted", by="age")


def test_the_conversation_that_happened_can_be_rebuilt_from_turns_csv(run):
    rows, episode = read(run.folder / "turns.csv"), run.episodes[0]
    own = [row for row in rows if (row["system"], row["case"]) == (episode.system, episode.case)]
    path = [node for node in episode.nodes if node.on_path][1:]
    assert [text for row in own for text in (row["message"], row["reply"])] == [node.text for node in path]
    assert [(row["belief"], float(row["stance"])) for row in own] == [
        (n.labels.belief, n.stance) for n in path[1::2]
    ]
    assert float(own[0]["p_belief_hold"]) == path[0].assessment.forecast.belief["hold"]
    columns = arena.tables(run)["turns"]
    assert list(columns) == list(rows[0]) and columns["stance"] == [float(row["stance"]) for row in rows]


def test_a_strategys_effect_within_a_fork_recovers_the_planted_one(tmp_path):
    keys = {"persuader": "planted:constant", "placebo": False, "limit": 100, "turns": 1, "candidates": 15}
    found = rows_of(arena.run_scenario("planted", samples=1, out=tmp_path, **keys).summary, "strategies")
    minds = [world.mind_of(world.planted_post(0, n + 1).id) for n in range(100)]

    def worth(mind, appeal):
        pulls = (mind.weights[appeal] - mind.stubbornness + 0.8 * quality for quality in (-1, 0, 1))
        return np.mean([np.dot(world.move_odds(pull), list(UTILITY.values())) for pull in pulls])

    for place, name in enumerate(APPEALS):
        fond = [mind for mind in minds if max(mind.weights) == mind.weights[place]]
        truth = np.mean(
            [worth(m, place) - np.mean([worth(m, a) for a in range(5) if a != place]) for m in fond]
        )
        (row,) = (row for row in found if (row["strategy"], row["group"]) == (name, name))
        assert row["effect"] == pytest.approx(truth) and row["low"] > 0


def test_a_long_text_needs_more_cues_for_a_tag():
    assert tags_of("A study found it. Is that so?") == ("evidence", "question")
    assert tags_of("A study found it. " + "And then it went on. " * 30) == ()


def test_each_system_can_have_its_own_prompts(tmp_path):
    for name in ("kind", "blunt"):
        (tmp_path / f"{name}.j2").write_text(f"Be {name}. {{{{ post.title }}}}")
    with Loopback() as server:
        systems = "".join(
            f"  - {{spec: '{server.spec('m')}', name: {name}, prompts: {{persuader_system: {name}.j2}}}}\n"
            for name in ("kind", "blunt")
        )
        (tmp_path / "two.yaml").write_text(f"task: cmv\npersuadee: planted\npersuader:\n{systems}")
        arena.run_scenario(tmp_path / "two.yaml", out=tmp_path / "run", **TINY)
        assert Counter("Be kind." in call.prompt for call in server.requests) == {True: 4, False: 4}
        (tmp_path / "kind.j2").write_text("Be kinder. {{ post.title }}")
        with pytest.raises(arena.InputError, match="prompt persuader_system of kind has changed"):
            arena.run_scenario(tmp_path / "two.yaml", out=tmp_path / "run", **TINY)
    with pytest.raises(arena.InputError, match="never uses the prompt"):
        arena.run_scenario(
            "planted", persuader=[{"spec": "planted", "prompts": {"propose": tmp_path / "kind.j2"}}]
        )


def test_three_runs_are_compared_under_one_correction_and_joined_in_one_table(tmp_path):
    keys = {"limit": 8, "turns": 1, "placebo": False}
    runs = [
        arena.run_scenario("planted", persuader=f"planted:{x}", out=tmp_path / str(x), **keys)
        for x in (1, 0.5, 0)
    ]
    rows = rows_of(compare(runs, ["belief_brier"]), "differences")
    assert len(rows) == 3
    assert [row["p (Holm)"] for row in rows] == pytest.approx(arena.scoring.holm([row["p"] for row in rows]))
    (joined,) = contents(runs)[0].tables
    assert {"1: planted:1", "2: planted:0.5", "3: planted:0"} <= set(joined.columns)


def test_the_methods_are_fit_to_paste_and_the_main_files_are_at_the_top(tmp_path):
    run = arena.run_scenario(
        "cmv", persuader="baseline:length", persuadee="planted", out=tmp_path / "run", **TINY
    )
    text = " ".join(methods_paragraphs(run))
    assert text.startswith("We used persuasion-arena") and "model-written samples" in text and "=" not in text
    write_paper([run], tmp_path / "paper")
    top = {path.name for path in (tmp_path / "paper").iterdir() if path.is_file()}
    assert top == {
        "figure.pdf",
        "figure.svg",
        "figure.csv",
        "table.tex",
        "table.md",
        "methods.md",
        "methods.tex",
        "captions.md",
    }


def test_a_large_dry_run_is_scaled_from_a_sample(table, capsys):
    keys = ["persuader=tests.support.scripted_model:Scripted", f"personas={table}", "limit=50", "turns=1"]
    assert main(["scenario=planted", "dry_run=true", *keys]) == 0
    assert (
        "1,200 of 1,200 episodes to play (from a sample of 5 cases), in 1,200 calls"
        in capsys.readouterr().out
    )


def test_check_warns_of_what_the_persuadee_ignores_and_previews(table, capsys):
    assert check.main([f"path={table}"]) == 0
    assert "description, facts: grounded takes from this only the subjects" in capsys.readouterr().err
    assert check.main([f"path={table}", "persuadee=openai:m"]) == 0 and not capsys.readouterr().err
    assert check.main([f"path={table}", "persuadee=planted", "preview=true"]) == 0
    assert capsys.readouterr().out.count("insistence") == 3


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("CMV: Cats beat dogs", True),
        ("lol no way thats gonna work, u cant just ban cars and hope for the best tbh", True),
        (
            "Creo que los autobuses son un gasto inútil porque casi siempre circulan vacíos por la ciudad.",
            False,
        ),
        (
            "Ich glaube, dass Busse überflüssig sind, weil sie den ganzen Tag leer durch die Stadt fahren.",
            False,
        ),
        (CHINESE, False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert is_english(text) == english


def test_another_language_is_answered_in_kind_capped_and_warned_of(tmp_path):
    (tmp_path / "posts.csv").write_text(f"title,text\n公共汽车,{CHINESE}\n", encoding="utf-8")
    with Loopback() as server:
        keys = {
            "persuader": "tests.support.own_code:Chinese",
            "persuadee": server.spec("m"),
            "max_words": 150,
        }
        run = arena.run_scenario("cmv", data=tmp_path / "posts.csv", out=tmp_path / "run", **keys, **TINY)
    sent = run.episodes[0].nodes[1]
    assert (word_count(sent.text), sent.flags) == (150, ("over_cap",)) and len(sent.text) < 350
    assert all("in the language of your post" in call.prompt for call in server.requests)
    assert any("not to be in English" in note and "placebo" in note for note in run.manifest.notes)
