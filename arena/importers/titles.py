"""Finding the title in a text that runs it into the post."""

import re

LONGEST_TITLE = 300
_OPENERS = (
    "I I'm I've I'll This The There These It It's So My A An In As For First Let Let's We When "
    "While With What Why If Hi Hello Hey Yes Ok OK Okay Now To By Many Most Some People Recently Basically"
)
_LEADS_ON = "that and but if when because think believe feel so as or which what why how than then of like"
_TITLE_END = re.compile(
    r"\n|(?<!\b[A-Z])(?<!\bvs)(?<!\betc)(?<!\be\.g)(?<!\bi\.e)(?:(?<=\w)[.?!]+[\"”)]?)(?:\s+CMV\b[.!]*)?(?=\s)"
    r"|\sCMV\b[.!]*(?=\s)|(?=\s(?:___|\*\*|&gt;|>|EDIT|Edit))"
    + "|"
    + "".join(rf"(?<!\b{word})" for word in _LEADS_ON.split())
    + rf"(?<=[a-z\"”)])(?= (?:{'|'.join(_OPENERS.split())}),? [a-z\"I])"
)


def split_opening(text: str) -> tuple[str, str]:
    """Title and post from a text that runs them together. Without a line break the place is a guess."""
    first_line = text.find("\n", 0, LONGEST_TITLE + 1)
    end = _TITLE_END.search(text[: LONGEST_TITLE + 10].replace("\xa0", " ").replace("’", "'"), 20)
    if first_line > 0:
        cut = first_line
    elif end:
        cut = end.end()
    else:
        cut = len(text) if len(text) <= LONGEST_TITLE else max(text.rfind(" ", 0, LONGEST_TITLE), 20)
    return text[:cut].strip(), text[cut:].strip()


def split_untitled(text: str) -> tuple[str, str]:
    """The same for a text that may never have had a title: a first line that says CMV, else a sentence."""
    line, broken, _ = text[: LONGEST_TITLE + 1].partition("\n")
    end = _TITLE_END.search(text[:LONGEST_TITLE].replace("’", "'"), len("Zoos help"))
    if end is None or (broken and "cmv" in line.lower()):
        return split_opening(text)
    return text[: end.end()].strip(), text[end.end() :].strip()
