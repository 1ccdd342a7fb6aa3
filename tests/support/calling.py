"""Calls through a ModelRegistry from synchronous tests."""

import asyncio

from arena.core.call_options import CallOptions
from arena.core.call_path import step
from arena.core.calls import Message, Request
from arena.core.systems import System
from arena.llm import schemas
from arena.llm.asking import ask, say
from arena.llm.registry import ModelRegistry

APIS = ("openai", "anthropic")
MESSAGES = (Message("system", "You hold a view."), Message("user", "Here is my argument."))
SCHEMA = schemas.record(move=schemas.choice(["hold", "concede_point"]), reply=schemas.text())
SPEECH = Request(MESSAGES, 100, temperature=0.7)
QUESTION = Request(MESSAGES, 100, temperature=0.7, schema=SCHEMA)


def call_many(system, count, request=QUESTION, folder=None, **options):
    """The Answer, or the exception, of each of ``count`` calls made at once. Retries don't wait."""
    return call_each(system, [request] * count, folder, **options)


def call_each(system, requests, folder=None, in_turn=False, **options):
    turns = asyncio.Semaphore(1 if in_turn else len(requests))

    async def one(model, number, request):
        async with turns:
            with step(number):
                return await (ask(model, request, dict) if request.schema else say(model, request))

    async def main():
        board = ModelRegistry(CallOptions(**{"max_wait": 0.001} | options), folder)
        try:
            model = board.model(System.model_validate(system), "persuadee")
            calls = (one(model, *numbered) for numbered in enumerate(requests))
            return await asyncio.gather(*calls, return_exceptions=True)
        finally:
            await board.aclose()

    return asyncio.run(main())


def call(system, request=QUESTION, folder=None, **options):
    (outcome,) = call_many(system, 1, request, folder, **options)
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome
