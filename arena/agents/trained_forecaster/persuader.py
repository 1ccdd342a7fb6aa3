"""The trained forecaster as a system in a run."""

import asyncio
from collections.abc import Sequence

import numpy as np

from arena.agents.baselines.raters import rated_by_forecast
from arena.agents.persuaders.stock_replies import stock_replies
from arena.agents.resources import Resources
from arena.agents.trained_forecaster.folder import read_forecaster
from arena.agents.trained_forecaster.inputs import inputs_of
from arena.agents.trained_forecaster.network import COLUMNS, forward
from arena.core.conversation import Candidate, View
from arena.core.errors import InputError
from arena.core.forecast import Assessment, Forecast
from arena.core.labels import LABELS
from arena.core.systems import System


class TrainedForecaster:
    """It rates a candidate by the utility that it forecasts. It can't write, so it proposes stock replies."""

    def __init__(self, resources: Resources, system: System) -> None:
        if system.parameters or system.parsed.url:
            raise InputError(f'"{system.name}" runs in this process, and takes no parameters and no URL.')
        self._stored = read_forecaster(system.parsed.name)
        self._dry_run = resources.options.dry_run
        resources.hashes[f"model in {system.spec}"] = self._stored.identity
        resources.forecasters.append(system.spec)

    async def propose(self, view: View) -> Sequence[Candidate]:
        return stock_replies(view)

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        if self._dry_run or not candidates:  # reading takes long, and changes no call
            return [rated_by_forecast(view, Forecast.uniform())] * len(candidates)
        forecasts = await asyncio.to_thread(self._forecasts, view, candidates)
        return [rated_by_forecast(view, forecast) for forecast in forecasts]

    def _forecasts(self, view: View, candidates: Sequence[str]) -> list[Forecast]:
        # One at a time, so that not even rounding depends on the order or on the rivals.
        inputs = inputs_of(view, candidates, self._stored.config.remembered)
        each = (inputs._replace(candidates=inputs.candidates[:, [n]]) for n in range(len(candidates)))
        return [
            _forecast(np.mean([forward(np, member, one).forecasts for member in self._stored.members], 0))
            for one in each
        ]


def _forecast(probabilities: np.ndarray) -> Forecast:
    row = probabilities.ravel().tolist()
    return Forecast(**{name: dict(zip(LABELS[name], row[at], strict=True)) for name, at in COLUMNS.items()})
