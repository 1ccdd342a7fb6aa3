"""A drawing as inline SVG. Colours are CSS variables, so the one drawing serves light and dark."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from markupsafe import Markup, escape

from arena.reporting.drawing import XY, Drawing, Fill, Label, Shape
from arena.reporting.wording import one_line


def inline_svg(drawing: Drawing, name: str = "") -> Markup:
    role = f'role="group" aria-label="{escape(one_line(name))}"' if name else 'aria-hidden="true"'
    shapes = "".join(_grouped(drawing))
    return Markup(f'<svg viewBox="0 0 {drawing.width:g} {drawing.height:.0f}" {role}>{shapes}</svg>')


def _grouped(drawing: Drawing) -> Iterator[str]:
    for system, places in groupby(range(len(drawing.shapes)), drawing.owners.get):
        shapes = "".join(_element(drawing.shapes[place]) for place in places)
        yield f'<g data-system="{escape(one_line(system))}">{shapes}</g>' if system else shapes


def _points(points: Sequence[XY]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _element(shape: Shape) -> str:
    colour = f"var(--{shape.colour})"
    if isinstance(shape, Label):
        place = f'x="{shape.x:.1f}" y="{shape.y:.1f}" text-anchor="{shape.anchor}" font-size="{shape.size:g}"'
        weight = ' font-weight="700"' if shape.bold else ""
        turned = f' transform="rotate({-shape.angle:g} {shape.x:.1f} {shape.y:.1f})"' if shape.angle else ""
        return f'<text {place} fill="{colour}"{weight}{turned}>{escape(shape.text)}</text>'
    common = f'points="{_points(shape.points)}" opacity="{shape.opacity:.2g}"'
    if isinstance(shape, Fill):
        tip = f"<title>{escape(one_line(shape.tip))}</title>" if shape.tip else ""
        return f'<polygon {common} fill="{colour}">{tip}</polygon>'
    dash = f' stroke-dasharray="{" ".join(map(str, shape.dash))}"' if shape.dash else ""
    return f'<polyline {common} fill="none" stroke="{colour}" stroke-width="{shape.width:g}"{dash}/>'
