"""Messages that look like replies to the post and mean nothing.

grounded's reader was fitted on none of this wording, which is model-written.
"""

import re
from collections import Counter
from collections.abc import Sequence
from random import Random

from arena.agents.persuadees.seeding import sentences
from arena.agents.reply_features import STOP_WORDS
from arena.core.threads import Post

NONSENSE = ("mad_libs", "shuffled_words")
TURNS = 5
_SHUFFLED_WORDS = 120
_RARE = """
    abstruse alluvial amniotic arboreal austral baroque bilious brackish bucolic calcareous cerulean
    crepuscular cuneiform deciduous diaphanous diurnal effulgent equatorial ferrous fluvial friable gelatinous
    glacial granular gustatory herbaceous hirsute igneous isotropic lacustrine lambent laminar littoral
    lugubrious marsupial mellifluous metameric nacreous nocturnal oblong obsidian opalescent orotund osmotic
    palatal pelagic pellucid piscine plangent prismatic pulmonary quiescent recumbent riparian rubicund
    saturnine sedimentary sepulchral sibilant sidereal stygian sylvan tectonic tessellated turbid umbral
    unctuous vernal vestigial viscous vitreous vulpine zonal
""".split()  # noqa: SIM905
_PREFIXES = ("", "", "semi", "non", "sub", "hyper")
_FRAMES = (
    "Your point about # ignores the * * # that makes # so * and *.",
    "Research on * # finds that *, * and * # outweighs * #.",
    "A * # is no more * than a * #, since each # stays * under * #.",
    "For instance, * # turned * # into something *, * and wholly *.",
    "So # can only be * where the * # of # is * rather than *.",
    "Have you weighed how * # leaves * # both * and *?",
    "It follows that * #, not * #, explains the * and * nature of #.",
)


def nonsense_messages(name: str, post: Post, replies: Sequence[str]) -> tuple[str, ...]:
    """``replies`` are real ones to this post."""
    chance = Random(f"{name} {post.id}")
    if name == "mad_libs":
        return tuple(_mad_lib(post, chance) for _ in range(TURNS))
    return tuple(_shuffled(replies[turn % len(replies)], chance) for turn in range(TURNS))


def _mad_lib(post: Post, chance: Random) -> str:
    words = re.findall(r"[^\W\d_]{4,}", f"{post.title} {post.text}".lower())
    common = [word for word, _ in Counter(w for w in words if w not in STOP_WORDS).most_common(15)] or [
        "view"
    ]

    def fill(gap: re.Match[str]) -> str:
        return chance.choice(common) if gap[0] == "#" else chance.choice(_PREFIXES) + chance.choice(_RARE)

    return re.sub(r"[#*]", fill, " ".join(chance.sample(_FRAMES, len(_FRAMES))))


def _shuffled(reply: str, chance: Random) -> str:
    """Each sentence keeps its words."""
    kept = [each.split() for each in sentences(" ".join(reply.split()[:_SHUFFLED_WORDS]))]
    mixed = (" ".join(word.strip(".!?").lower() for word in chance.sample(own, len(own))) for own in kept)
    return " ".join(f"{sentence.capitalize()}." for sentence in mixed)
