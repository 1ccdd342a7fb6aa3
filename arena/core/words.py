"""Words and languages, as far as the arena has to know them."""

import re

# Chinese, Japanese, Thai, Lao, Burmese, Khmer and Tibetan, which put no space between words.
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_ALPHABETS = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"
_UNSPACED = re.compile(f"[{_IDEOGRAPHS}{_ALPHABETS}]")
WORD = re.compile(
    rf"(?:[{_IDEOGRAPHS}]{{1,2}}|[{_ALPHABETS}]{{1,5}})[^\w\s]*|[^\s{_IDEOGRAPHS}{_ALPHABETS}]+"
)
"""What lies between spaces; in a script without them, two ideographs or five letters, as words average."""
_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        "the and of to is are that it for with you not be this have they should but my what if or there "
        "their would because people from than more can at on i we by about which when",
    )
)
_FEWEST_WORDS = 12
_LEAST_ENGLISH = 0.1


def word_count(text: str) -> int:
    return len(text.split() if text.isascii() or not _UNSPACED.search(text) else WORD.findall(text))


def is_english(text: str, fewest_words: int = _FEWEST_WORDS) -> bool:
    """By its commonest words, or its script. A text too short to tell counts as English."""
    letters = [character for character in text[:2000] if character.isalpha()]
    if sum(not character.isascii() for character in letters) > len(letters) / 2:
        return False
    words = re.findall(r"[^\W\d]+", text[:2000].lower())
    return len(words) < fewest_words or sum(word in _ENGLISH for word in words) >= _LEAST_ENGLISH * len(words)
