"""A panel laid out as shapes, at any width."""

import math
from itertools import groupby

from arena.core.cells import with_interval
from arena.reporting.drawing import LINE_HEIGHT, Drawing, Fill, Label, Scale, Stroke, box, fit, text_width
from arena.reporting.figure import Curve, Dots, Estimate, Lines, Panel, Scatter
from arena.reporting.matrix_layout import draw_flow, draw_grid
from arena.reporting.palette import NEUTRAL
from arena.reporting.scatter_layout import draw_scatter
from arena.reporting.wording import counted, shown

PLOT_HEIGHT = 185
AXIS_WIDTH = 42
MOST_TURN_TICKS = 8
FEW_SYSTEMS = 5
_ANSWER_COLOURS = {"yes": "good", "no": "bad"}


def draw(panel: Panel, width: float) -> Drawing:
    if isinstance(panel, Lines):
        return _draw_lines(panel, width)
    if isinstance(panel, Dots):
        return _draw_dots(panel, width)
    if isinstance(panel, Scatter):
        return draw_scatter(panel, width)
    return draw_flow(panel, width) if panel.flow else draw_grid(panel, width)


def _draw_lines(panel: Lines, width: float) -> Drawing:
    drawing = Drawing(width)
    across, up = _scales(panel, width)
    for tick in up.ticks:
        drawing.add(Stroke([(across.start, up(tick)), (across.end, up(tick))], "rule"))
        drawing.add(Label(across.start - 7, up(tick) + 4, f"{tick:zg}", "end"))
    drawing.add(*(Label(across(tick), up.start + 16, f"{tick:g}", "middle") for tick in across.ticks))
    drawing.add(Label((across.start + across.end) / 2, up.start + 31, panel.x, "middle"))
    if panel.unit_square:
        drawing.add(Stroke([(across(0), up(0)), (across(1), up(1))], "muted"))
    if panel.reference is not None:
        drawing.add(Stroke([(across.start, up(panel.reference)), (across.end, up(panel.reference))], "muted"))
    systems = [curve for curve in panel.curves if not curve.guide]
    # Side by side within a turn, so that no mark or interval hides another.
    apart = 0 if panel.unit_square else min(8, 0.76 * (across(1) - across(0)) / max(len(systems), 1))
    if len(systems) > FEW_SYSTEMS and not panel.unit_square:  # they spread so far that turns need borders
        borders = (across(turn + 0.5) for turn in range(math.ceil(across.low), math.floor(across.high)))
        drawing.add(*(Stroke([(x, up.start), (x, up.end)], "rule") for x in borders))
    radius = min(max(apart / 2.4, 1.8), 3.4)
    for curve in (curve for curve in panel.curves if curve.guide):
        with drawing.of(curve.name):
            _draw_curve(drawing, curve, across, up, 0, radius)
    for place, curve in enumerate(systems):
        with drawing.of(curve.name):
            _draw_curve(drawing, curve, across, up, (place - (len(systems) - 1) / 2) * apart, radius)
    drawing.height = _draw_at_risk(drawing, systems, across, up.start + 31) + 6
    return drawing


def _scales(panel: Lines, width: float) -> tuple[Scale, Scale]:
    if panel.unit_square:
        ticks = (0, 0.25, 0.5, 0.75, 1)
        return Scale(0, 1, AXIS_WIDTH, width - 8, ticks), Scale(0, 1, PLOT_HEIGHT + 8, 8, ticks)
    points = [point for curve in panel.curves for point in curve.points]
    first, last = int(min(point.x for point in points)), int(max(point.x for point in points))
    turns = range(first, last + 1, math.ceil((last - first + 1) / MOST_TURN_TICKS))
    values = [value for value in (panel.reference, *(point.y for point in points)) if value is not None]
    # One wild interval, as of a ratio on a few posts, must not flatten every curve: it runs off the axis.
    room = max(max(values) - min(values), 0.5) * 2 if values else 0
    low, high = min(values, default=0) - room, max(values, default=0) + room
    values += [min(max(end, low), high) for p in points for end in (p.low, p.high) if end is not None]
    return Scale(first - 0.4, last + 0.4, AXIS_WIDTH, width - 2, turns), fit(values, PLOT_HEIGHT + 8, 8, 6)


def _draw_curve(
    drawing: Drawing, curve: Curve, across: Scale, up: Scale, nudge: float, radius: float
) -> None:
    colour, _, dash = curve.style
    # An undefined turn breaks the line: nothing is drawn that was not measured.
    for _, stretch in groupby(curve.points, lambda point: point.y is None):
        line = [(across(point.x) + nudge, up(point.y)) for point in stretch if point.y is not None]
        if curve.guide and len(line) == 1:
            line = [(line[0][0] + side, line[0][1]) for side in (-12, 12)]
        if len(line) > 1:
            drawing.add(Stroke(line, colour, 1.3 if curve.guide else 1.8, dash))
    for point in curve.points:
        if point.y is None:
            continue
        x, tip = across(point.x) + nudge, f"{curve.name}: {shown(point.y)}"
        if point.low is not None and point.high is not None:
            _draw_bar(drawing, x, point.low, point.high, up, colour)
            tip += f" [{shown(point.low)}, {shown(point.high)}]"
        size = radius if point.share is None else 1.8 + 5.5 * math.sqrt(point.share)
        drawing.marker(x, up(point.y), curve.style, size, tip)


def _draw_bar(drawing: Drawing, x: float, low: float, high: float, up: Scale, colour: str) -> None:
    """An end beyond the axis becomes an arrowhead."""
    drawing.add(Stroke([(x, up(max(low, up.low))), (x, up(min(high, up.high)))], colour, 1.5, opacity=0.45))
    for beyond, y, back in ((low < up.low, up.start, -4), (high > up.high, up.end, 4)):
        if beyond:
            drawing.add(Stroke([(x - 3, y + back), (x, y), (x + 3, y + back)], colour, 1.2))


def _draw_at_risk(drawing: Drawing, curves: list[Curve], across: Scale, y: float) -> float:
    rows = [(c, {p.x: p.at_risk for p in c.points if p.at_risk is not None}) for c in curves]
    if not any(counts for _, counts in rows):
        return y
    drawing.add(Label(0, y, "at risk", size=10))
    if len(rows) > 1 and all(counts == rows[0][1] for _, counts in rows):
        rows = [(Curve("", NEUTRAL._replace(marker=None), ()), rows[0][1])]
        drawing.add(Label(0, y + LINE_HEIGHT, "each", size=10))
    for curve, counts in rows:
        y += LINE_HEIGHT
        with drawing.of(curve.name):
            drawing.marker(16, y - 3.5, curve.style, 3.2)
            for x in filter(counts.__contains__, across.ticks):
                drawing.add(Label(across(x), y, shown(counts[x]), "middle", size=10))
    return y


def _draw_dots(panel: Dots, width: float) -> Drawing:
    drawing = Drawing(width)
    known = [each for each in panel.estimates if each.found.value is not None]
    y = _draw_rows(drawing, panel, known) if known else 0
    undefined: dict[str, list[str]] = {}
    for found, _, _ in panel.estimates:
        if found.value is None:
            undefined.setdefault(found.reason or "there is no value", []).append(found.system)
    remarks = [f"Undefined for {', '.join(systems)}: {reason}." for reason, systems in undefined.items()]
    for remark in remarks if panel.estimates else [panel.empty]:
        y = drawing.paragraph(Label(0, y + 20, remark), width)
    drawing.height = y + 6
    return drawing


def _draw_rows(drawing: Drawing, panel: Dots, estimates: list[Estimate]) -> float:
    founds, width = [each.found for each in estimates], drawing.width
    numbers = max(text_width(with_interval(found) or "") for found in founds) * 0.9
    values = [
        panel.reference,
        *panel.ceilings.values(),
        *(value for f in founds for value in (f.value, f.low, f.high)),
    ]
    across = fit(values, 8, width - max(numbers, 60) - 12, 5 if width > 320 else 3)
    y = 0.0
    for group, members in groupby(estimates, lambda each: each.group):
        own = list(members)
        if group:
            heading = f"{group} ({counted(max(each.found.n for each in own), 'post')})"
            y = drawing.paragraph(Label(0, y + 16, heading, colour="ink", size=12), width) + 4
        for estimate in own:
            with drawing.of(estimate.found.system):
                y = _draw_estimate(drawing, panel, estimate, across, y)
    y += 6
    drawing.add(Stroke([(across.start, y), (across.end, y)], "grey"))
    for tick in across.ticks:
        drawing.add(Stroke([(across(tick), y), (across(tick), y + 4)], "grey"))
        drawing.add(Label(across(tick), y + 16, f"{tick:zg}", "middle"))
    return y + 16


def _draw_estimate(drawing: Drawing, panel: Dots, estimate: Estimate, across: Scale, y: float) -> float:
    """Returns where the next row starts."""
    found, style, group = estimate
    width, answer = drawing.width, panel.answers.get(found.system, "")
    if not group:
        name = Label(0, y + 16, found.system, colour="ink", size=12)
        y = drawing.paragraph(name, width - text_width(answer, 12) - 6) + 4
    if answer:
        drawing.add(Label(width, y - 4, answer, "end", _ANSWER_COLOURS.get(answer, "muted"), 12, bold=True))
    middle = y + 7
    drawing.add(Fill(box(across.start, middle - 0.5, across.end, middle + 0.5), "rule"))
    if panel.reference is not None:
        drawing.add(Stroke([(across(panel.reference), y), (across(panel.reference), y + 14)], "muted"))
    if found.low is not None and found.high is not None:
        bar = box(across(found.low), middle - 2.5, across(found.high), middle + 2.5)
        drawing.add(Fill(bar, style.colour, 0.4))
    if (ceiling := panel.ceilings.get(found.system)) is not None:
        x = across(ceiling)
        drawing.add(Stroke([(x - 3, y + 2), (x, y + 2), (x, y + 12), (x - 3, y + 12)], "ink", 1.3))
    drawing.marker(across(found.value or 0), middle, style, 4.2, f"{found.system}, on {found.n:,} posts")
    drawing.add(Label(width, middle + 4, with_interval(found) or "", "end"))
    return y + (14 if group else 16)
