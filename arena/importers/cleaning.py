"""Taking markup debris, and whatever tells the outcome, out of Reddit text.

Cleaning twice gives what cleaning once does, so an ingested file reads back unchanged.
"""

import html.entities
import re
from collections.abc import Callable

from arena.importers import outcomes
from arena.importers.deltas import SIGN
from arena.importers.pseudonyms import scrub

Report = Callable[[str], None]

_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7}(?![0-9]);?|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,30};)")
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")
_DELETED = re.compile(r"\\?\[ ?(?:deleted|removed)(?: by [\w ]{1,20})? ?\\?\]", re.IGNORECASE)
_FOOTER = re.compile(
    r"(?:Hello, users of CMV!|This is a footnote from your moderators)"
    r"(?:.{0,1500}?Happy CMVing!\**|.*)",
    re.DOTALL,
)
_FLAIR = re.compile(r"\[(?:deltas? awarded|delta\(s\) from op|deltas? from op|view changed)\]", re.IGNORECASE)
_LEAD_IN = r"(?:(?:final|last|huge|big|quick|late|small|ninja|another|second|third|\d(?:st|nd|rd|th)) )?"
_EDIT_WORD = r"(?:edit(?:s|ed)?|updates?)"
_NUMBER = r"(?: ?#?\d{1,2}| (?:one|two|three|i{1,3})\b)?"
_EDIT = re.compile(
    # "Edit 2:" anywhere but in "gene edit:" and "a software update:"; in capitals; or opening a sentence.
    rf"(?<![\w=])(?<!\w/)(?:(?<![a-z] )(?i:{_LEAD_IN}(?:{_EDIT_WORD}|eta){_NUMBER}"
    rf"(?: to add| for \w+| ?\([^()\n]{{1,40}}\))?)"
    rf"[*_\] ]{{0,4}}(?::|;|[-–—](?!\w))"
    rf"|(?<!gene )(?<!\ba )(?<!the )(?<!an )(?i:{_LEAD_IN}edit{_NUMBER})[* ]{{0,3}}:"
    rf"|(?i:{_LEAD_IN})(?:EDIT(?:S|ED)?|UPDATE|(?<![A-Za-z] )VIEW CHANGED)\d{{0,2}}\b"
    rf"|(?:^|(?<=[.?!:] )|(?<=\n)|(?<=  )|(?<=[*#\[(]))(?i:{_LEAD_IN}"
    rf"(?:edit{_NUMBER}\b(?! (?:the|a|an|your|their|out|genes?|it|them)\b)|update{_NUMBER}(?=[*.\n\]]))))"
)
_BREAK = re.compile(r"\n\s*\n")
_FLAT_BREAK = re.compile(r"\n|  ")
_RULE = re.compile(r"(?<!\S)(?:_{3,}|-{3,}|\*{3,}|={3,})(?!\S)")
_SENTENCE = re.compile(r"(?<=[.!?\n])(?=\s)|(?<=\n)")
_CLAUSE = re.compile(r"(?<=[.!?,;:\n])(?=\s)|(?<=\n)|(?= (?:because|cause|since|but) )")
_AWARD_AS_WORD = re.compile(
    rf"(?i:\b((?:an?|the|your|my|one|another|earned|deserved|triangle|delt|I'll) +))(?:{SIGN.pattern})"
)
_DELTA_WORD = re.compile(
    r"(?<!river )(?<!nile )(?<!mississippi )\bdelta(?:s|bot)?\b"
    r"(?! (?:air|flight|force|variant|wave|blues|region|smelt|v\b))",
    re.IGNORECASE,
)
_AWARDED = re.compile(r"\b(?:awarded|gave|given|earned|goes to|handed)\b", re.IGNORECASE)
_VIEW_CHANGED = re.compile(
    r"\b(?:my (?:view|mind|opinion|v) (?:has|have) (?:now |\w+ly )?been (?:\w+ly )?(?:changed|c'?d)"
    r"|consider my (?:view|mind) (?:changed|revised)|^\W*view (?:\w+ly )?changed"
    r"|(?:you(?:'ve| have| guys| all)*) (?:\w+ly )?changed my (?:view|mind))",
    re.IGNORECASE,
)
_DEBRIS = " \t\n*_#>-=~^([\\"
_MOST_PASSES = 20


def unescape(text: str) -> str:
    """Resolve HTML entities however often they were escaped, and leave ``?a=1&copy=2`` alone."""
    for _ in range(_MOST_PASSES):
        if "&" not in text or (plain := _ENTITY.sub(_character, text)) == text:
            break
        text = plain
    return text


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html.entities.html5.get(name, f"&{name}")


def plain_text(text: str, report: Report) -> str:
    """Text with entities resolved and no control characters; empty if Reddit says it was deleted."""
    if (plain := unescape(text)) != text:
        report("HTML entities")
    if "\r" in plain:
        plain = plain.replace("\r\n", "\n").replace("\r", "\n")
    if not plain.replace("\n", " ").isprintable():
        plain = _INVISIBLE.sub("", _COLOUR_CODE.sub("", plain)).replace("\xa0", " ")
    plain = plain.strip()
    return "" if len(plain) < 40 and _DELETED.fullmatch(plain) else plain


def clean_title(title: str, report: Report) -> str:
    def once(text: str) -> str:
        text = _step(plain_text(text, report), lambda text: _FLAIR.sub("", text), "outcome flair", report)
        return " ".join(_step(text, scrub, "names or contact details", report).split())

    return _until_stable(title, once)


def clean_post(text: str, report: Report, rules: int = 2) -> str:
    """The post as first written, as far as one can tell: no footer, no edit, no word of the outcome."""

    def once(text: str) -> str:
        text = _step(plain_text(text, report), _without_footer, "the moderators' footer", report)
        text = _step(text, _without_edits, "edits", report)
        text = _step(text, _without_outcome, "a sentence that tells the outcome", report)
        text = _step(text, scrub, "names or contact details", report)
        if rules > 1:
            text = _step(text, lambda text: _without_edits(text, outcomes.late_section), "edits", report)
            text = _step(text, outcomes.without_outcome, "a sentence that tells the outcome", report)
        return _without_outer_rules(text)

    return _until_stable(text, once)


def clean_comment(text: str, by_op: bool, report: Report) -> str:
    """Takes plain text. A challenger's edits stay, as part of the argument, unless they tell the outcome."""

    def once(text: str) -> str:
        cleaned = _step(text, scrub, "names or contact details", report)
        if not by_op:
            cleaned = _step(cleaned, _without_telling_edit, "an edit that tells the outcome", report)
        return text if cleaned == text else plain_text(cleaned, report)

    return _until_stable(text, once)


def mask_award(text: str) -> str:
    """The text without delta signs or talk of awarding one. No placeholder is left: it would tell as much.

    >>> mask_award("&#8710; I had not thought of rural buses. Have a delta!")
    'I had not thought of rural buses.'
    """

    def once(text: str) -> str:
        # Spelt out, the sign takes its clause with it. Else "I will give you a" would be left to tell.
        masked = _AWARD_AS_WORD.sub(r"\1delta", text)
        masked = re.sub(rf"(?:[∆Δ]s\b|{SIGN.pattern})[.!,:]* ?", "", masked)
        if "delta" in masked.lower():
            masked = "".join(clause for clause in _CLAUSE.split(masked) if not _DELTA_WORD.search(clause))
        if masked == text:
            return text
        masked = re.sub(r"\n{3,}", "\n\n", masked).lstrip(" \n.,:;-–—").rstrip(" \n:-–—")
        return re.sub(r"[,;]\Z", ".", masked) if re.search(r"\w", masked) else ""

    plain = unescape(text)
    masked = _until_stable(plain, once)
    return text if masked == plain else masked


def _until_stable(text: str, once: Callable[[str], str]) -> str:
    for _ in range(_MOST_PASSES):
        before, text = text, once(text)
        if text == before:
            break
    return text


def _step(text: str, change: Callable[[str], str], what: str, report: Report) -> str:
    if (changed := change(text)) != text:
        report(what)
    return changed


def _cut(text: str, start: int) -> str:
    """The text before a position, without the markup that opened what follows."""
    before = text[:start]
    kept = before.removesuffix("//").rstrip(_DEBRIS)
    closing = re.match(r"[*_~]+(?=\s)", before[len(kept) :])
    return kept + closing[0] if kept and closing else kept


def _without_footer(text: str) -> str:
    footer = _FOOTER.search(text)
    return f"{_cut(text, footer.start())}\n\n{text[footer.end() :].strip()}".strip() if footer else text


def _without_outer_rules(text: str) -> str:
    return re.sub(r"\A(?:(?:_{3,}|-{3,})\s+)+|(?<=\s)(?:_{3,200}|-{3,200})\Z", "", text).strip()


def _without_edits(text: str, find: Callable[[str], re.Match[str] | None] = _EDIT.search) -> str:
    """An edit runs to the end of the post, unless it stands in brackets or above the post."""
    for _ in range(100):
        if (edit := find(text)) is None:
            return text
        before, after = text[: edit.start()], text[edit.end() :]
        opened = before.rstrip("*_ ")
        aside = re.match(r"[^()\n]{3,400}\)" if opened.endswith("(") else r"[^\[\]\n]{3,400}\](?!\()", after)
        if opened.endswith(("(", "[")) and aside:
            text = opened[:-1].rstrip(" ") + after[aside.end() :]
        elif kept := _cut(text, edit.start()):
            return kept
        else:
            after = after.lstrip(" \n*_:")
            end = _RULE.search(after) or _BREAK.search(after) or _FLAT_BREAK.search(after)
            if end and end.re is _RULE and not after[end.end() :].strip(_DEBRIS):
                end = _BREAK.search(after) or _FLAT_BREAK.search(after)
            text = after[end.end() :].strip() if end else ""
    return ""


def _may_tell_outcome(lowered: str) -> bool:
    """A quick test that spares most texts the patterns."""
    return any(word in lowered for word in ("delta", "∆", "δ", "changed", "revised", "been c"))


def _tells_outcome(text: str) -> bool:
    return bool(SIGN.search(text) or _VIEW_CHANGED.search(text) or _DELTA_WORD.search(text))


def _without_outcome(text: str) -> str:
    if not _may_tell_outcome(text.lower()):
        return text
    return "".join(sentence for sentence in _SENTENCE.split(text) if not _told_afterwards(sentence))


def _told_afterwards(sentence: str) -> bool:
    """A promise ("I'll give a delta to whoever...") was written before the outcome, and stays."""
    promise = re.search(
        r"(?i)\b(?:will|would|if|whoever|anyone|until|to (?:award|give|earn|get))\b|'ll\b", sentence
    )
    if promise:
        return False
    awarded = _DELTA_WORD.search(sentence) and _AWARDED.search(sentence)
    return bool(awarded or SIGN.search(sentence) or _VIEW_CHANGED.search(sentence))


def _without_telling_edit(text: str) -> str:
    lowered = text.lower()
    if ("edit" not in lowered and "update" not in lowered) or not _may_tell_outcome(lowered):
        return text
    starts = [edit.start() for edit in _EDIT.finditer(text)]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        if _tells_outcome(text[start:end]):
            if kept := _cut(text, start):
                return kept
            rest = _BREAK.search(text, start) or _FLAT_BREAK.search(text, start)
            return text[rest.end() :] if rest else ""
    return text
