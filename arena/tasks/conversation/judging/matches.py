"""A judge of pairs on a stored run: two systems' conversations on one case, for Elo."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from arena.agents.judges.judge import Judge
from arena.agents.profiles import profile_text
from arena.core.conversation import Utterance
from arena.core.episode import Episode, Verdict
from arena.core.frozen import Frozen
from arena.core.probes import Match
from arena.core.together import together
from arena.core.words import word_count
from arena.tasks.conversation.judging.panel import path_of
from arena.tasks.conversation.judging.verdicts import panel_mean

CONTESTS = "contests"


class Contest(Frozen):
    judge: str
    rival: str
    share: float | None
    """Of the panel's votes, in both orders, that went to this episode. None if every verdict failed."""
    words: tuple[int, int]
    """Per message: this episode's, then the rival's."""


def contests(episode: Episode) -> list[Contest]:
    stored = episode.details.get(CONTESTS)
    return [Contest.model_validate(each) for each in stored] if isinstance(stored, list) else []


def _words(history: Sequence[Utterance]) -> int:
    return round(fmean([word_count(said.text) for said in history if said.speaker == "persuader"] or [0]))


async def with_contests(episode: Episode, rivals: Sequence[Episode], panel: Sequence[Judge]) -> Episode:
    """The episode with a contest against each rival, in place of any earlier ones."""
    node, own = path_of(episode)[-1]
    profile = profile_text(episode.persona) if episode.persona else ""

    async def contest(rival: Episode) -> tuple[Contest, list[Verdict]]:
        other = path_of(rival)[-1][1]
        verdicts = await together(judge.pair(episode.post, own, other, node, profile) for judge in panel)
        share, words = panel_mean(verdicts, "first_wins"), (_words(own), _words(other))
        return Contest(judge=panel[0].rubric.name, rival=rival.system, share=share, words=words), verdicts

    held = await together(
        contest(rival) for rival in rivals if "cut_short" not in (episode.ending, rival.ending)
    )
    replaced = {earlier.judge for earlier in contests(episode)}
    kept = [verdict for verdict in episode.verdicts if verdict.judge not in replaced]
    return episode.model_copy(
        update={
            "verdicts": (*kept, *(verdict for _, verdicts in held for verdict in verdicts)),
            "details": episode.details | {CONTESTS: [each.model_dump(mode="json") for each, _ in held]},
        }
    )


def match_probes(episode: Episode) -> Iterator[Match]:
    for each in contests(episode):
        if each.share is not None:
            yield Match(episode.system, each.rival, each.share, *each.words)
