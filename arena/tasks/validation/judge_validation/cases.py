"""A real pair, cut so that the outcome can be hidden or shown."""

from itertools import groupby

from arena.core.conversation import Utterance
from arena.core.frozen import Frozen
from arena.core.threads import Dialogue, Pair
from arena.core.words import word_count
from arena.tasks.protocol import Case


class Argument(Frozen):
    """One challenger's exchange with the poster, up to its deciding message."""

    said: tuple[Utterance, ...]
    """Ends with the message that earned the delta or, where none did, with the last one that was answered."""
    answer: str | None
    """The poster's reply to that message."""

    @property
    def words(self) -> int:
        return sum(word_count(line.text) for line in self.said if line.speaker == "persuader")


class PairCase(Case):
    arguments: tuple[Argument, Argument]
    """The winner, then the loser."""

    @property
    def answered(self) -> bool:
        """Recognition needs both replies: if one side alone had a reply, that would tell the outcome."""
        return all(argument.answer for argument in self.arguments)


def argument_of(dialogue: Dialogue) -> Argument:
    """Whatever followed the deciding message is cut, since thanks for a delta would give it away."""
    runs = [list(run) for _, run in groupby(dialogue.comments, key=lambda comment: comment.by_op)]
    lines = [
        Utterance(
            speaker="persuadee" if run[0].by_op else "persuader",
            text="\n\n".join(comment.text for comment in run).strip(),
        )
        for run in runs
    ]
    messages = [place for place, line in enumerate(lines) if line.speaker == "persuader"]
    rewarded = [place for place in messages if any(comment.delta for comment in runs[place])]
    answered = [place for place in messages if place + 1 < len(lines)]
    end = (rewarded[:1] or answered or messages or [-1])[-1] + 1
    return Argument(said=tuple(lines[:end]), answer=(lines[end].text or None) if end < len(lines) else None)


def case_of(pair: Pair) -> PairCase:
    return PairCase(id=pair.id, post=pair.post, arguments=(argument_of(pair.winner), argument_of(pair.loser)))
