"""Scripted forecasters for the made-up experiments."""

from arena import Assessment, Forecast


class Counter:
    """Knows that people move most at first."""

    def expects_a_move(self, view):
        return view.turn == 1

    async def propose(self, view):
        return []

    async def assess(self, view, candidates):
        belief = {"concede_point" if self.expects_a_move(view) else "hold": 1}
        return [Assessment(forecast=Forecast(belief=belief, emotion={"neutral": 1}, intent={"counter": 1}))]


class Listener(Counter):
    def expects_a_move(self, view):
        return not view.history or view.history[-1].text in ("Go on.", "I agree-donation.")
