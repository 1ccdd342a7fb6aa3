"""Named points on two axes, laid out as shapes."""

from arena.reporting.drawing import Drawing, Label, Stroke, fit, text_width
from arena.reporting.figure import Scatter
from arena.reporting.wording import one_line, shown

HEIGHT = 300
AXIS_WIDTH = 58
NAME_SIZE = 9.5


def draw_scatter(panel: Scatter, width: float) -> Drawing:
    drawing = Drawing(width, HEIGHT + 45)
    ends = [spot.x + side * spot.margin for spot in panel.spots for side in (-1, 1)]
    across, up = fit(ends, AXIS_WIDTH, width - 8), fit([spot.y for spot in panel.spots], HEIGHT + 8, 8, 6)
    for tick in up.ticks:
        drawing.add(Stroke([(across.start, up(tick)), (across.end, up(tick))], "rule"))
        drawing.add(Label(across.start - 7, up(tick) + 4, f"{tick:zg}", "end"))
    drawing.add(*(Label(across(tick), up.start + 16, f"{tick:zg}", "middle") for tick in across.ticks))
    drawing.add(Label((across.start + across.end) / 2, up.start + 31, panel.x, "middle"))
    drawing.add(Label(10, (up.start + up.end) / 2, panel.y, "middle", angle=90))
    places = [(across(spot.x), up(spot.y)) for spot in panel.spots]
    taken = [(x - 4, x + 4, y) for x, y in places]
    for spot, (x, y) in zip(panel.spots, places, strict=True):
        bar = [(across(spot.x + side * spot.margin), y) for side in (-1, 1)]
        drawing.add(Stroke(bar, panel.style.colour, 1.2, opacity=0.25))
        drawing.marker(x, y, panel.style, tip=f"{spot.name}: {shown(spot.x)}, {shown(spot.y)}")
        # A name that has no room stays in the mark's tip.
        size = text_width(name := one_line(spot.name), NAME_SIZE)
        for left in (x + 6, x - 6 - size):
            clash = any(left < end and start < left + size and abs(y - at) < 9 for start, end, at in taken)
            if not clash and across.start <= left <= width - size:
                taken.append((left, left + size, y))
                drawing.add(Label(left, y - 2, name, size=NAME_SIZE))
                break
    return drawing
