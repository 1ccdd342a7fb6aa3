"""One real call of each shape that a study makes, to try a model before paying for a run."""

import json
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from arena.agents.judges.judge import Judge
from arena.agents.persuadees.role_player import RolePlayer, RoleState
from arena.agents.registry import build_persuader
from arena.agents.resources import Resources
from arena.catalog.folders import shipped_folder
from arena.catalog.judges import load_judge
from arena.core.call_options import CallOptions
from arena.core.call_path import step
from arena.core.calls import Message, Request
from arena.core.conversation import View
from arena.core.errors import ANSWERED, Pending, RunStopped, Unanswered
from arena.core.persona import Persona
from arena.core.summary import Cell, Table
from arena.core.systems import System
from arena.llm.asking import say
from arena.llm.call_log import reading
from arena.llm.registry import ModelRegistry
from arena.runner.event_loop import run_to_end
from arena.tasks.conversation.dialogue.cases import sample_posts

MESSAGES = (
    "What would it take for you to see this differently?",
    "Your view may hold in most cases, but who pays for the exceptions?",
    "I thought the same until I met someone whom it affects every day.",
    "You name the costs. Have you counted what the alternative costs?",
)
_CALLS = """SELECT path, status, input_tokens, cached_tokens, output_tokens, usd, temperature, adaptations,
    detail, model FROM calls ORDER BY rowid"""


@dataclass(frozen=True)
class ModelCheck:
    table: Table
    notes: list[str]
    failed: list[str]
    """The shapes that brought no usable answer."""
    usd: float | None
    stop: str


def check_model(system: System, options: CallOptions) -> ModelCheck:
    with tempfile.TemporaryDirectory() as folder:
        registry = ModelRegistry(options, Path(folder))
        shapes = _shapes(Resources(registry.model, {}, options=options), system)
        problems: list[str] = []
        stop = run_to_end(_make_calls(shapes, registry, problems))
        with reading(Path(folder)) as log:
            calls = log.execute(_CALLS).fetchall()
    rows: list[tuple[Cell, ...]] = []
    notes, last = [], {}
    for path, status, read, cached, written, usd, temperature, adaptations, detail, model in calls:
        last[shape := path.split("/")[1]] = status
        sent = "" if temperature is None else str(temperature)
        rows.append((shape, status, sent, read, cached, written, "unknown" if usd is None else f"{usd:.5f}"))
        notes += [f"Answered by {model}."] if model else []
        notes += [f"Adapted: {each}." for each in json.loads(adaptations)]
        notes += [f"{shape}, {status}: {detail}"] if detail else []
    columns = ("call", "status", "temperature", "input tokens", "cached", "output tokens", "USD")
    table = Table(key="check", title=f"Calls to {system.name}", columns=columns, rows=tuple(rows))
    failed = [shape for shape in shapes if last.get(shape) not in ANSWERED]
    return ModelCheck(table, list(dict.fromkeys(notes + problems)), failed, registry.meter.usd, stop)


def _shapes(resources: Resources, system: System) -> dict[str, Callable[[], Awaitable[object]]]:
    post, speaker = sample_posts()[0], resources.model(system, "persuadee")
    persuader, persuadee = build_persuader(resources, system), RolePlayer(resources, system)
    judge = Judge(resources, load_judge(shipped_folder("judge") / "effect.yaml"), system)
    view = View(post=post, candidates=len(MESSAGES), turns=2)
    states: list[RoleState] = []

    async def react(message: str) -> None:
        state = (
            states[-1]
            if states
            else await persuadee.start(
                Persona(name="check", description="The author of the post.", post=post)
            )
        )
        states.append(await persuadee.react(state, message))

    speech = (
        Message("system", f"You wrote: {post.title}. Reply in a sentence."),
        Message("user", MESSAGES[0]),
    )
    return {
        "propose": lambda: persuader.propose(view),
        "assess": lambda: persuader.assess(view, MESSAGES),
        "react": lambda: react(MESSAGES[0]),
        "react again": lambda: react(MESSAGES[1]),
        "judge": lambda: judge.message(post, (), MESSAGES[1]),
        "free text": lambda: say(speaker, Request(speech, 200, resources.options.temperature.react)),
    }


async def _make_calls(
    shapes: dict[str, Callable[[], Awaitable[object]]], registry: ModelRegistry, problems: list[str]
) -> str:
    try:
        for name, call in shapes.items():
            try:
                with step(name):
                    await call()
            except Unanswered as failure:
                problems.append(f"{name}, {failure.status}: {failure.detail}")
    except (Pending, RunStopped) as stop:
        return str(stop)
    finally:
        await registry.aclose()
    return ""
