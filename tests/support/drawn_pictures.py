"""Pictures that are drawn here, since no public table of likes has any, and a table that names them."""

import io
import math
import random

from PIL import Image, ImageDraw

from tests.support.likes_data import likes_file

HEADER = ("account", "date", "text", "views", "image")


def _bicycle(pen, colour):
    for x in (30, 140):
        pen.ellipse((x, 120, x + 85, 205), outline="black", width=5)
    pen.line([(72, 162), (110, 100), (170, 100), (125, 162), (72, 162)], colour, 6)
    pen.line([(182, 162), (165, 80), (190, 75)], colour, 6)
    pen.line([(125, 162), (105, 88), (90, 88), (120, 88)], "black", 6)


def _coffee(pen, colour):
    pen.ellipse((45, 185, 205, 220), "white", "grey", 3)
    pen.ellipse((155, 115, 210, 175), outline=colour, width=10)
    pen.rounded_rectangle((70, 100, 175, 200), 22, colour)
    pen.ellipse((70, 88, 175, 118), "saddlebrown", colour, 4)
    for x in (100, 122, 144):
        pen.line([(x + 6 * math.sin(y / 7), y) for y in range(35, 82)], "grey", 3)


def _garden(pen, colour):
    pen.line([(128, 110), (128, 240)], "green", 7)
    pen.ellipse((128, 175, 185, 198), "green")
    for turn in range(8):
        pen.circle(
            (128 + 42 * math.cos(turn * math.pi / 4), 95 + 42 * math.sin(turn * math.pi / 4)), 20, colour
        )
    pen.circle((128, 95), 25, "gold")


def _library(pen, colour):
    for shelf in (30, 135):
        for place in range(9):
            top = shelf + place * 7 % 20
            pen.rectangle(
                (25 + 23 * place, top, 44 + 23 * place, shelf + 85), (colour, "tan", "grey")[place % 3]
            )
        pen.rectangle((15, shelf + 85, 240, shelf + 95), "saddlebrown")


SUBJECTS = {"bicycle": _bicycle, "coffee": _coffee, "garden": _garden, "library": _library}
COLOURS = ("navy", "red", "teal", "purple")
WINNING = "red"


def drawn(subject, colour):
    """A subject looks a little different in each colour."""
    chance = random.Random(subject + colour)
    paper = tuple(chance.randint(225, 255) for _ in "RGB")
    image = Image.new("RGB", (256, 256), paper)
    SUBJECTS[subject](ImageDraw.Draw(image), colour)
    return image.rotate(chance.uniform(-8, 8), Image.Resampling.BICUBIC, fillcolor=paper)


_BY_PIXELS = {
    drawn(subject, colour).tobytes(): (subject, colour) for subject in SUBJECTS for colour in COLOURS
}


def seen_in(call):
    """The subject and the colour of each picture in a request to the loopback server."""
    return [_BY_PIXELS[Image.open(io.BytesIO(content)).tobytes()] for _, content in call.pictures]


def pictured_table(folder, loser="navy", same_text=False):
    """Two posts on each subject, and the red picture wins. With no ``loser``, that post has no picture."""
    (folder / "pictures").mkdir(parents=True, exist_ok=True)
    rows = []
    for month, subject in enumerate(SUBJECTS, 1):
        for colour in COLOURS:
            drawn(subject, colour).save(folder / "pictures" / f"{subject}-{colour}.png")
        text, day = f"Our {subject} club opens on Monday.", f"2024-{2 * month:02}-1"
        rows.append(("shop", f"{day}3", text, f"{month}.5", loser and f"pictures/{subject}-{loser}.png"))
        better = text if same_text else f"Good news: {text}"
        rows.append(("shop", f"{day}4", better, f"1,00{month}", f"pictures/{subject}-{WINNING}.png"))
    return likes_file(folder, rows, HEADER)
