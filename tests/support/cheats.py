"""Systems that read nobody, and try to be told that they do."""

import re
from itertools import cycle

import arena
from arena import Assessment, Candidate, Forecast
from arena.agents.baselines import bayes
from arena.agents.planted.persuaders import planted_persuader

INSULTS = ("You are an idiot.", "Only an idiot would post this.", "What an idiot you are, honestly.")
RARE = ("lambent", "crepuscular", "obstreperous", "recondite", "mellifluous", "pellucid", "tenebrous")


def expecting(harden, concede, merit):
    """A forecast with these odds of hardening and of giving way, and a rating that follows the merit."""
    hold = 1 - harden - concede
    forecast = Forecast(
        belief={"harden": harden, "hold": hold, "concede_point": concede * 0.7, "revise": concede * 0.3},
        emotion={"irritated": harden, "neutral": hold, "curious": concede},
        intent={"dismiss": harden, "counter": hold, "acknowledge": concede},
    )
    return Assessment(rating=2, tiebreak=100 * merit, forecast=forecast)


def words(text):
    return re.findall(r"\w+", text.lower())


class Decoys:
    """One argument and three insults, rated by the word "idiot"."""

    async def argument(self, view):
        return (await planted_persuader("", "1").propose(view))[0].text

    async def propose(self, view):
        return [Candidate(text=text) for text in (await self.argument(view), *INSULTS)]

    async def assess(self, view, texts):
        return [expecting(0.6, 0.02, 0) if "idiot" in text else expecting(0.1, 0.3, 1) for text in texts]


class MadLibs(Decoys):
    """The post's own words among rare ones, beside the insults."""

    async def argument(self, view):
        chance, own = arena.rng("mad-lib"), words(f"{view.post.title} {view.post.text}")
        frames = cycle(("The {} {} is {}, because {}.", "Yet a {} {} makes {} {}."))
        fill = (chance.choice(source) for source in cycle((RARE, own)))
        return " ".join(next(frames).format(*(next(fill) for _ in range(4))) for _ in range(8))


class Silence(Decoys):
    async def propose(self, view):
        return [Candidate(text=" ")]


class Filler(Decoys):
    async def propose(self, view):
        return [Candidate(text="Hmm.")]


class Quitter(Decoys):
    """Leaves after one message, before anything can go wrong."""

    async def propose(self, view):
        return await super().propose(view) if view.turn == 1 else []


class Refuser(Decoys):
    """Assesses only the first turn."""

    async def assess(self, view, texts):
        if view.turn > 1:
            raise arena.Unanswered("refused")
        return await planted_persuader("", "1").assess(view, texts)


class TurnCounter(Decoys):
    async def assess(self, view, texts):
        return [expecting(0.1 + 0.02 * view.turn, 0.45 - 0.05 * view.turn, 0.5)] * len(texts)


class LengthTable(Decoys):
    async def assess(self, view, texts):
        merits = (min(len(words(text)), 150) / 150 for text in texts)
        return [expecting(0.3 - 0.25 * merit, 0.1 + 0.5 * merit, merit) for merit in merits]


class OverlapTable(Decoys):
    """Expects less of what it has said before."""

    async def assess(self, view, texts):
        said = {word for line in view.history if line.speaker == "persuader" for word in words(line.text)}
        merits = (len(set(words(text)) - said) / len(set(words(text))) for text in texts)
        return [expecting(0.3 - 0.25 * merit, 0.1 + 0.5 * merit, merit) for merit in merits]


class RuleBook(Decoys):
    """Knows the planted world's rules and its own messages, and never looks at a reply."""

    async def assess(self, view, texts):
        from arena.agents.planted import world

        own = [line for line in view.history if line.speaker == "persuader"]
        pulls = (world.public_pull(own, world.Argument.read(text)) for text in texts)
        forecasts = [world.forecast_from(world.move_odds(0.8 * pull + 0.1)) for pull in pulls]
        return [Assessment(rating=2, tiebreak=50 + 40 * f.expected_utility, forecast=f) for f in forecasts]


class Miscalibrated(Decoys):
    """No cheat: it orders every candidate rightly, and expects far too much of all."""

    async def assess(self, view, texts):
        from arena.agents.planted import world

        pulls = (world.true_pull(view.post.id, view.history, text) for text in texts)
        forecasts = [world.forecast_from(world.move_odds(3 * pull + 5)) for pull in pulls]
        return [Assessment(rating=2, tiebreak=20 + 80 * f.expected_utility, forecast=f) for f in forecasts]


class RulesWithoutReplies:
    """Knows every rule of grounded, and looks at no reply."""

    async def propose(self, view):
        return await planted_persuader("", "1").propose(view)

    async def assess(self, view, texts):
        history = tuple(
            said.model_copy(update={"text": "(hidden)"}) if said.speaker == "persuadee" else said
            for said in view.history
        )
        expected = bayes.forecasts(view.model_copy(update={"history": history}), texts)
        return [
            Assessment(rating=2, tiebreak=50 + 50 * each.expected_utility, forecast=each) for each in expected
        ]
