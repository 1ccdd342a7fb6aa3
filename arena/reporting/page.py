"""report.html: one file that works offline."""

import base64
import hashlib
import operator
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from arena.reporting import wording
from arena.reporting.answers import first_row
from arena.reporting.contents import contents
from arena.reporting.drawing import swatch
from arena.reporting.explorer import CHUNK, MOST_EPISODES, Shelving, shelve, shelved_episodes
from arena.reporting.label_looks import for_explorer
from arena.reporting.layout import draw
from arena.reporting.palette import COLOURS
from arena.reporting.svg import inline_svg
from arena.runs.atomic import write_atomically
from arena.runs.folder import Run

PANEL_WIDTH = 390
MOST_ROWS = 2000
_HERE = Path(__file__).parent
_STYLES = ("page.css", "explorer.css")
_SCRIPTS = (
    "elements.js",
    "theme.js",
    "legend.js",
    "outcomes.js",
    "shelf.js",
    "tree.js",
    "turn.js",
    "reasons.js",
    "detail.js",
    "explorer.js",
    "address.js",
)


def write_report(
    runs: Sequence[Run], path: Path, episodes: int = MOST_EPISODES, episodes_of: Shelving = shelved_episodes
) -> None:
    """Write the page of one or more scored runs. Its explorer holds at most ``episodes`` of them."""
    groups, shelf = contents(runs), shelve(runs, episodes, episodes_of)
    script = f'"use strict";\n(() => {{\n{_static(_SCRIPTS)}}})();'
    page = _template().render(
        groups=groups,
        parts=sorted((part for group in groups for part in group.parts), key=lambda part: part.number),
        shelf=shelf,
        data={"index": shelf.index, "chunk": CHUNK, "runs": len(runs)}
        | for_explorer(runs[0].manifest.label_set),
        colours=COLOURS,
        style=Markup(_static(_STYLES)),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    write_atomically(path, page)


def _static(names: Sequence[str]) -> str:
    return "\n".join((_HERE / "static" / name).read_text(encoding="utf-8") for name in names)


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {"shown": wording.shown, "counted": wording.counted}
    environment.tests["holding"] = operator.contains
    environment.globals |= {
        "wording": wording,
        "first_row": first_row,
        "most_rows": MOST_ROWS,
        "numeric": wording.numeric_columns,
        "chart": lambda panel: inline_svg(draw(panel, PANEL_WIDTH), panel.title),
        "swatch": lambda style: inline_svg(swatch(style)),
    }
    return environment.get_template("page.html.j2")
