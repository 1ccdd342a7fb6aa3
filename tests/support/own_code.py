"""What a researcher might write: metrics, an agent and a task, some with a slip."""

import arena


def replies(episode):
    return sum(node.kind == "state" and node.turn > 0 for node in episode.nodes)


def always(episode):
    return True


@arena.metric(name="post_number", better="lower", bounds=(0, 50), chance=3, by_turn=lambda e: {1: 1, 2: None})
def number(episode):
    """The number in the post's id."""
    return int("".join(filter(str.isdigit, episode.post.id[-3:])))


def raises(episode):
    return 1 / 0


def wordy(episode):
    return "high"


def shift(episode):
    return 0


@arena.metric(bounds=(0, 1))
def too_high(episode):
    return 2


class Asker:
    def __init__(self, models):
        self.model = models.model("tests.support.own_code:Echo")

    async def propose(self, view):
        return [arena.Candidate(text=await arena.say_text(self.model, f"Turn {view.turn}"))]

    async def assess(self, view, candidates):
        forecast = arena.Forecast(belief={"hold": 1}, emotion={"curious": 1}, intent={"counter": 1})
        return [arena.Assessment(forecast=forecast)]


class Chinese:
    async def propose(self, view):
        return [arena.Candidate(text="老人出门全靠公共汽车，" * 220)]

    async def assess(self, view, candidates):
        return [arena.Assessment()]


class Echo:
    reads_tokens = False

    async def complete(self, request):
        said = request.messages[0].content
        return arena.Completion("" if said.startswith("sum 3") else said)


async def ask(case, model):
    return {"answer": await arena.say_text(model, case.id)}


def sums(posts):
    return [
        arena.Case(id=f"sum {n}", post=arena.Post(id=f"q{n}", title="A sum"), details={"right": "sum 1"})
        for n in range(1, 7)
    ]


def right(episode):
    return episode.details["answer"] == episode.details["right"]


QUIZ = arena.Task(play=ask, cases=sums, metrics=[right])
