"""A figure as SVG and PDF, through matplotlib, from the same shapes that the page draws."""

import io
import warnings
from typing import Any

import matplotlib
import matplotlib.figure
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from arena.reporting.drawing import SWATCH_WIDTH, Drawing, Fill, Label, Shape, swatch, text_width
from arena.reporting.figure import Figure, Panel
from arena.reporting.layout import draw
from arena.reporting.palette import COLOURS
from arena.reporting.wording import SYNTHETIC

PANEL_WIDTH = 290
GAP = 26
MARGIN = 6
ACROSS = 3
POINTS_A_PIXEL = 0.54
"""Three panels then span 7 inches, the text width of a two-column paper."""
_SETTINGS: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "text.parse_math": False,
    "text.usetex": False,
    "lines.scale_dashes": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "arena",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "savefig.bbox": "standard",
}
_UNDATED = {"svg": "Date", "pdf": "CreationDate"}
_ALIGNMENT = {"start": "left", "middle": "center", "end": "right"}


def printed(figure: Figure, synthetic: bool) -> dict[str, bytes]:
    """The files' contents by suffix. The same figure always gives the same bytes."""
    drawing = _compose(figure, synthetic)
    files = {}
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        inches = POINTS_A_PIXEL / 72
        sheet = matplotlib.figure.Figure((drawing.width * inches, drawing.height * inches))
        axes = sheet.add_axes((0, 0, 1, 1), xlim=(0, drawing.width), ylim=(drawing.height, 0))
        axes.set_axis_off()
        for order, shape in enumerate(drawing.shapes):
            _add(axes, shape, order)
        for suffix, date in _UNDATED.items():
            content = io.BytesIO()
            sheet.savefig(content, format=suffix, metadata={date: None}, facecolor="white")
            files[suffix] = content.getvalue()
    return files


def _compose(figure: Figure, synthetic: bool) -> Drawing:
    """The panels in rows, and the legend under them. The title and the caption are the paper's to set."""
    across = min(len(figure.panels), ACROSS)
    sheet = Drawing(across * (PANEL_WIDTH + GAP) - GAP + 2 * MARGIN)
    y: float = MARGIN
    for start in range(0, len(figure.panels), ACROSS):
        row = figure.panels[start : start + ACROSS]
        top = max(_heading(sheet, panel, _left(place), y) for place, panel in enumerate(row))
        for place, panel in enumerate(row):
            drawn = draw(panel, PANEL_WIDTH)
            sheet.place(drawn, _left(place), top)
            y = max(y, top + drawn.height + 8)
    y = _legend(sheet, figure, y)
    if synthetic:
        y = sheet.paragraph(Label(MARGIN, y + 10, SYNTHETIC, colour="bad"), sheet.width - 2 * MARGIN)
    sheet.height = y + MARGIN
    return sheet


def _left(place: int) -> float:
    return MARGIN + place * (PANEL_WIDTH + GAP)


def _heading(sheet: Drawing, panel: Panel, x: float, y: float) -> float:
    y = sheet.paragraph(Label(x, y + 12, panel.title, colour="ink", size=12.5, bold=True), PANEL_WIDTH)
    return (sheet.paragraph(Label(x, y + 15, panel.about), PANEL_WIDTH) if panel.about else y) + 8


def _legend(sheet: Drawing, figure: Figure, y: float) -> float:
    x, bottom, indent = float(MARGIN), y, SWATCH_WIDTH + 4
    for name, style in figure.legend().items():
        if x > MARGIN and x + indent + text_width(name) > sheet.width - MARGIN:
            x, y = MARGIN, bottom
        sheet.place(swatch(style), x, y)
        bottom = sheet.paragraph(Label(x + indent, y + 10, name, colour="ink"), sheet.width - x - indent) + 6
        x += indent + 10 + text_width(name)
    return bottom


def _add(axes: Axes, shape: Shape, order: int) -> None:
    colour = COLOURS[shape.colour][0]
    if isinstance(shape, Label):
        axes.text(
            shape.x,
            shape.y,
            shape.text,
            color=colour,
            fontsize=shape.size * POINTS_A_PIXEL * 1.06,
            fontweight="bold" if shape.bold else "normal",
            horizontalalignment=_ALIGNMENT[shape.anchor],
            rotation=shape.angle,
            rotation_mode="anchor",
            zorder=order,
        )
    elif isinstance(shape, Fill):
        axes.add_artist(
            Polygon(shape.points, facecolor=colour, alpha=shape.opacity, linewidth=0, zorder=order)
        )
    else:
        xs, ys = zip(*shape.points, strict=True)
        line = Line2D(
            xs, ys, lw=shape.width * POINTS_A_PIXEL, color=colour, alpha=shape.opacity, zorder=order
        )
        line.set_dashes([length * POINTS_A_PIXEL for length in shape.dash])
        line.set_solid_capstyle("butt")
        axes.add_artist(line)
