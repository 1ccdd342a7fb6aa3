# ruff: noqa: F811
import csv
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from arena.core.summary import Table
from arena.report import main
from arena.reporting.contents import contents
from arena.reporting.methods import methods_paragraphs
from arena.reporting.printing import printed
from arena.reporting.typeset import latex_table, latex_text, markdown_table, markdown_text
from arena.reporting.wording import one_line, shown
from tests.support.report_runs import HOSTILE, HOSTILE_NAME, hostile, planted, planted_run, yoked  # noqa: F401


@pytest.fixture(scope="module")
def paper(hostile, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    assert main([f"run={hostile.folder}", f"out={folder}/page.html", f"paper={folder}"]) == 0
    return folder


def methods_of(run):
    return " ".join(methods_paragraphs(run))


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_each_figure_of_the_page_comes_as_svg_pdf_and_csv(paper):
    keys = {"headline", *re.findall(r'data-figure="(\w+)"', (paper / "page.html").read_text("utf-8"))}
    assert "by_topic" in keys
    expected = {f"{key}.{suffix}" for key in keys for suffix in ("svg", "pdf", "csv")}
    assert {path.name for path in (paper / "figures").iterdir()} == expected
    for path in paper.glob("figures/*.pdf"):
        assert path.read_bytes().startswith(b"%PDF")
        assert b"/Type3" not in path.read_bytes()


def test_the_csv_holds_the_summary_at_full_precision_and_no_formula(paper, hostile):
    rows = rows_of(paper / "figures" / "headline.csv")
    assert len(rows) == 5
    for row in rows:
        found = hostile.summary.get(HOSTILE_NAME, row["metric"])
        assert [float(row[key]) for key in ("value", "low", "high")] == [found.value, found.low, found.high]
    cells = [cell for path in paper.glob("figures/*.csv") for row in rows_of(path) for cell in row.values()]
    assert "'" + HOSTILE_NAME.replace("\x1b", "") in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_every_svg_is_well_formed_and_stamped_and_keeps_names_as_text(paper):
    for path in paper.glob("figures/*.svg"):
        root = ElementTree.parse(path).getroot()
        assert "Synthetic" in "".join(root.itertext())
        assert not any(element.tag.endswith(("}b", "}script")) for element in root.iter())
    words = "".join(ElementTree.parse(paper / "figures" / "stance.svg").getroot().itertext())
    assert "".join(one_line(HOSTILE_NAME).split()) in "".join(words.split())


def test_a_figure_gives_the_same_bytes_each_time(planted):
    figure = contents([planted])[0].answers[0]
    assert printed(figure, True) == printed(figure, True)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_the_latex_compiles(paper, tmp_path):
    cell = HOSTILE.replace("終", "≤ é Δ")
    rows = ((cell, -1.5), ("[1em]", None), ("*", 2))
    table = latex_table(Table(key="k", title=cell, columns=(cell, "x"), rows=rows, note=cell), "k")
    parts = [table, *(path.read_text("utf-8") for path in paper.rglob("*.tex"))]
    head = r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}\begin{document}"
    (tmp_path / "paper.tex").write_text("\n\\clearpage\n".join([head, *parts, r"\end{document}"]), "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout[-800:]


def test_latex_and_markdown_spell_out_their_own_syntax():
    assert latex_text("\\input{x} 5% a_b $&#\n\n[1]") == r"\textbackslash{}input\{x\} 5\% a\_b \$\&\# {[}1{]}"
    assert (
        markdown_text("<b>a|b</b> [x](http://y) a_b _c_")
        == r"&lt;b&gt;a\|b&lt;/b&gt; \[x\](http\://y) a_b \_c\_"
    )
    lines = markdown_table(
        Table(key="k", title="T", columns=("a", "b"), rows=((HOSTILE, -0.5),))
    ).splitlines()
    assert len(lines) == 5
    assert len(re.findall(r"(?<!\\)\|", lines[-1])) == 3
    assert lines[-1].endswith("| -0.500 |")


def test_a_small_p_value_does_not_read_as_zero():
    assert [shown(value) for value in (0.0002, -1e-17, None, 1250.4)] == ["2.0e-04", "0.000", "–", "1250"]


def test_the_methods_follow_the_manifest(planted, yoked, tmp_path):
    said = (
        "6 cases",
        "up to 3 turns",
        "3 candidates",
        "2 scoring samples",
        "placebo",
        "top-rated candidate,",
    )
    assert [words for words in (*said, "SYNTHETIC") if words not in methods_of(planted)] == []
    keys = {"limit": 1, "forks": False, "placebo": False, "selection": "random", "history": "last", "seed": 7}
    other = methods_of(planted_run(tmp_path / "other", **keys))
    assert [words for words in (*said, "Selection gain", "95%") if words in other] == [
        "up to 3 turns",
        "3 candidates",
    ]
    assert all(words in other for words in ("seed 7", "a random candidate", "only the last exchange"))
    assert "same stored conversations" in methods_of(yoked)
    assert "system sent" not in methods_of(yoked)
