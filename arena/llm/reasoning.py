"""Takes a model's reasoning off its answer, where the server has left it in."""

import json
import re

_TAG = "(?:(?:seed|mm):)?(?:think|thinking|thought|reasoning)"
_MARKERS = (
    (f"<{_TAG}>", f"</{_TAG}>"),  # Qwen, DeepSeek, GLM, Seed, MiniMax, EXAONE
    (r"\[THINK\]", r"\[/THINK\]"),  # Magistral
    ("◁think▷", "◁/think▷"),  # Kimi
    (
        r"(?:<\|start\|>assistant)?<\|channel\|>analysis",
        r"<\|channel\|>final.{0,40}?<\|message\|>",
    ),  # gpt-oss
    (r"<\|channel>thought", r"<channel\|>"),  # Gemma
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),  # Command
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),  # OpenThinker
)
_START, _END = ("|".join(side) for side in zip(*_MARKERS, strict=True))
# What some of these models put around the answer itself.
_WRAPPER = r"<\|(?:(?:START|END)_(?:RESPONSE|TEXT)|(?:begin|end)_of_solution|return)\|>"
_NEXT = re.compile(rf'(?P<start>{_START})|(?P<end>{_END})|(?P<wrapper>{_WRAPPER})|\{{\s*"', re.IGNORECASE)
_CLOSING = re.compile(_END, re.IGNORECASE)
_LEADING = re.compile(rf"\s*(?:{_START}).*?(?:{_END})\s*", re.IGNORECASE | re.DOTALL)
_DECODER = json.JSONDecoder(strict=False)


def without_reasoning(text: str) -> str:
    """The text outside reasoning blocks. A block may lack its opening marker, or its closing one.

    A marker inside a whole JSON object is only mentioned there.
    """
    if not any(mark in text for mark in "<[◁"):
        return text.strip()
    kept, since_block, position = "", "", 0
    while found := _NEXT.search(text, position):
        since_block += text[position : found.start()]
        position = found.end()
        if found["start"]:
            kept, since_block = kept + since_block, ""
            closing = _CLOSING.search(text, position)
            position = closing.end() if closing else len(text)
        elif found["end"]:
            since_block = ""
        elif not found["wrapper"]:
            position = _end_of_object(text, found.start())
            since_block += text[found.start() : position]
    return (kept + since_block + text[position:]).strip()


def without_leading_reasoning(text: str) -> str:
    """For a string inside a JSON answer, where only a whole block at the start is reasoning."""
    found = _LEADING.match(text)
    return text[found.end() :] if found else text


def _end_of_object(text: str, start: int) -> int:
    try:
        return _DECODER.raw_decode(text, start)[1]
    except ValueError:
        return start + 1
