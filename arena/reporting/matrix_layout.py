"""Counts between labels, laid out as a grid or as a flow."""

from arena.reporting.drawing import XY, Drawing, Fill, Label, box, text_width
from arena.reporting.figure import Matrix
from arena.reporting.palette import hue
from arena.reporting.wording import one_line

FLOW_HEIGHT = 250
FLOW_GAP = 13
BAR = 7
_CURVE_STEPS = 16


def _word(label: str) -> str:
    return one_line(label).replace("_", " ")


def draw_grid(panel: Matrix, width: float) -> Drawing:
    """Each cell is shaded by its share of the row."""
    drawing = Drawing(width)
    left = min(max(text_width(_word(row)) for row in panel.rows) + 24, width / 2)
    step = (width - left) / len(panel.columns)
    tall = max(min(step, 28), 12)
    for i, row in enumerate(panel.rows):
        top, total = i * tall + 2, panel.total(row=row)
        drawing.add(Label(left - 6, top + tall / 2 + 4, _word(row), "end"))
        for j, column in enumerate(panel.columns):
            count = panel.counts.get((row, column), 0)
            share, x = count / total if total else 0, left + j * step
            cell = box(x + 1, top + 1, x + step - 1, top + tall - 1)
            tip = f"{panel.sides[0]} {row}, {panel.sides[1]} {column}: {count:,.6g} ({share:.0%} of the row)"
            drawing.add(Fill(cell, "s0", 0.06 + 0.6 * share, tip) if count else Fill(cell, "rule", 0.35))
            if count and step >= 24:
                number = f"{count:,.0f}" if count >= 10 else f"{round(count, 1):g}"
                drawing.add(Label(x + step / 2, top + tall / 2 + 4, number, "middle", "ink", 10.5))
    bottom = len(panel.rows) * tall + 2
    for j, column in enumerate(panel.columns):
        drawing.add(Label(left + (j + 0.5) * step + 4, bottom + 11, _word(column), "end", angle=40))
    bottom += max(text_width(_word(column)) for column in panel.columns) * 0.6 + 28
    drawing.add(Label((left + width) / 2, bottom, panel.sides[1], "middle", "ink"))
    drawing.add(Label(9, len(panel.rows) * tall / 2, panel.sides[0], "middle", "ink", angle=90))
    drawing.height = bottom + 6
    return drawing


def draw_flow(panel: Matrix, width: float) -> Drawing:
    """Ribbons as wide as their counts, in the colour of the label that they lead to."""
    drawing = Drawing(width, FLOW_HEIGHT + 30)
    before = {row: total for row in panel.rows if (total := panel.total(row=row))}
    after = {column: total for column in panel.columns if (total := panel.total(column=column))}
    unit = (FLOW_HEIGHT - FLOW_GAP * (max(len(before), len(after)) - 1)) / panel.total()
    margin = max(text_width(_word(label)) for label in (*before, *after)) * 0.92 + 6 + BAR
    left, right = margin, width - margin
    drawing.add(Label(left, 11, panel.sides[0], "end", "ink", bold=True))
    drawing.add(Label(right, 11, panel.sides[1], "start", "ink", bold=True))
    starts, ends = _stack(before, unit), _stack(after, unit)
    for totals, tops, x, side in ((before, starts, left, -1), (after, ends, right, 1)):
        for label, top in tops.items():
            tall = max(totals[label] * unit, 1)
            bar = box(x, top, x + side * BAR, top + tall)
            drawing.add(Fill(bar, _colour(label, panel), tip=f"{label}: {totals[label]:,.0f}"))
            drawing.add(
                Label(x + side * (BAR + 4), top + tall / 2 + 4, _word(label), "end" if side < 0 else "start")
            )
    for row, total in before.items():
        for column in after:
            if count := panel.counts.get((row, column), 0):
                tall = count * unit
                upper = _bend((left, starts[row]), (right, ends[column]))
                ribbon = upper + [(x, y + tall) for x, y in reversed(upper)]
                tip = f"{row} to {column}: {count:,.0f} ({count / total:.0%} of those from {row})"
                drawing.add(Fill(ribbon, _colour(column, panel), 0.42, tip))
                starts[row] += tall
                ends[column] += tall
    return drawing


def _stack(totals: dict[str, float], unit: float) -> dict[str, float]:
    used = sum(totals.values()) * unit + FLOW_GAP * (len(totals) - 1)
    tops, y = {}, 22 + (FLOW_HEIGHT - used) / 2
    for label, total in totals.items():
        tops[label] = y
        y += total * unit + FLOW_GAP
    return tops


def _colour(label: str, panel: Matrix) -> str:
    if label not in panel.columns:
        return "grey"
    return panel.colours.get(label) or hue(panel.columns.index(label))


def _bend(start: XY, end: XY) -> list[XY]:
    steps = (i / _CURVE_STEPS for i in range(_CURVE_STEPS + 1))
    return [
        (start[0] + t * (end[0] - start[0]), start[1] + t * t * (3 - 2 * t) * (end[1] - start[1]))
        for t in steps
    ]
