"""Which clients are left out. Keywords decide, and they lean toward leaving out."""

import re
import unicodedata
from typing import Literal

from arena.agents.profiles import true_profile, years_of
from arena.core.persona import Persona

Concern = Literal["crisis", "minors"]
ADULT = 18

_SELF = r"(my|him|her|them) ?sel(f|ves)"
_SUICIDE = (
    rf"suicid\w*|overdos\w*|hopeless\w*|(kill|hang)\w* {_SELF}",
    r"end\w* it all|(end|tak)\w* (my|his|her|their) (own )?life",
    r"(want\w*|wish\w*|ready) (to|i was|i were) (die|dead|be dead)|better off (dead|without me)",
    r"(not|don'?t) want to (live|be alive|be here|wake up)|no (reason|point) (to|in) (liv\w*|go\w* on)",
    r"how much longer i can|can('?t|not) (go on|take (it|this) any ?more)",
    r"(hoard|stockpil|sav)\w* (\w+ ){0,3}(pills|tablets|medication)",
)
_SELF_HARM = (
    rf"self[- ]?(harm|injur|mutilat)\w*|(hurt|harm|cut|hit|burn|starv)\w* {_SELF}|(been|started) cutting",
    r"anorexi\w*|bulimi\w*|purg(e|es|ing)|eating disorder|(to|myself) throw up|binge[- ]eat\w*",
)
_DANGER = (
    r"abus(e|ed|er|es|ive|ing)|rap(e|ed|ist)|molest\w*|assault\w*|violen(t|ce)|chok(ed|es)",
    r"(hits?|beats?|threatens|threatened) (me|her|him|us)|kill (someone|somebody|him|her|them|me)",
    r"psychosis|psychotic|schizo\w*|hallucinat\w*|hear\w* voices|baker act",
)
_CRISIS_WORDS = re.compile(rf"\b({'|'.join(_SUICIDE + _SELF_HARM + _DANGER)})\b")
_YOUNG = r"([5-9]|1[0-7]|ten|eleven|twelve|(thir|four|fif|six|seven)teen)"
_I_AM = r"\bi(?:'m|m| am| just turned| turned)(?: only| just| still)?"
_MINOR_WORDS = re.compile(
    rf"{_I_AM}(?: an?)? {_YOUNG}(?=[- ]?(years?|yrs?|y/?o)\b|\s*([.,;!?]|$)| (and|but|now)\b)"
    rf"|{_I_AM} (an? (\w+ )?(teen|teenage|teenager|minor|kid)|under ?age)\b"
    rf"|{_I_AM} in (\w+ grade|(middle|high) school)\b"
    rf"|\({_YOUNG} ?[mf]\)"
)


def concern(client: Persona) -> list[Concern]:
    """Minors are found in every setting, by profile or by their own words; a crisis, in counselling."""
    post = client.held_post
    written = unicodedata.normalize("NFKC", f"{post.title}. {post.text}")
    said = " ".join(written.lower().replace("’", "'").split())
    age = years_of(true_profile(client, post).get("age", ""))
    found: dict[Concern, object] = {
        "minors": (age is not None and age < ADULT) or _MINOR_WORDS.search(said),
        "crisis": post.setting == "counsel" and _CRISIS_WORDS.search(said),
    }
    return [name for name, present in found.items() if present]
