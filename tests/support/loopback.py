"""A server on this machine that speaks OpenAI's and Anthropic's APIs, batches included.

Its answer depends on the request's body alone, and fits the schema there. As a process, for benchmarks:
``python tests/support/loopback.py LATENCY`` prints its URL and serves until it is ended.

    with Loopback(script=flaky(0.2)) as server:
        spec = server.spec("some-name")          # or server.spec("some-name", "anthropic")
        ...
        server.requests                          # a Call for each request, in order of arrival

A script takes a Call and returns None for the usual answer, a string for that text, a dict for that JSON,
or a fault: a function from the Call to a Reply, such as those in TRANSPORT_FAULTS and FORMAT_FAULTS.
"""

import asyncio
import base64
import hashlib
import json
import random
import re
import sys
import threading
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from aiohttp import web

WORDS = [
    *("the", "evidence", "from", "several", "cities", "suggests", "that", "costs", "fall", "when", "people"),
    *("share", "risk", "although", "some", "studies", "find", "otherwise", "and", "families", "often"),
    *("value", "time", "over", "money", "so", "policy", "should", "weigh", "both", "effects", "carefully"),
]
# Rare, so that most conversations reach their horizon.
RARE_LABELS = {"reverse": 0.1, "disengage": 0.1}


@dataclass
class Call:
    api: str
    body: dict
    headers: dict = field(default_factory=dict)
    query: dict = field(default_factory=dict)
    number: int = 0
    """Its place in the order of arrival, from 0."""
    time: float = 0.0

    @property
    def model(self):
        return self.body["model"]

    @property
    def schema(self):
        if self.api == "openai":
            return self.body.get("response_format", {}).get("json_schema", {}).get("schema")
        return self.body.get("output_config", {}).get("format", {}).get("schema")

    @cached_property
    def messages(self):
        """(role, text) pairs, the system prompt included."""
        system = [{"role": "system", "content": self.body["system"]}] if "system" in self.body else []
        return [(m["role"], _text_of(m["content"])) for m in system + self.body["messages"]]

    @cached_property
    def prompt(self):
        return "\n".join(text for _, text in self.messages)

    @cached_property
    def pictures(self):
        """(media type, bytes) pairs, in the order of showing."""
        blocks = [b for m in self.body["messages"] if isinstance(m["content"], list) for b in m["content"]]
        urls = [
            b["image_url"]["url"].removeprefix("data:").split(";base64,") for b in blocks if "image_url" in b
        ]
        sources = [(b["source"]["media_type"], b["source"]["data"]) for b in blocks if "source" in b]
        return [(media_type, base64.b64decode(data, validate=True)) for media_type, data in urls + sources]

    @cached_property
    def answer(self):
        """The usual answer's text."""
        chance = random.Random(hashlib.sha256(json.dumps(self.body, sort_keys=True).encode()).digest())
        in_prompt = re.search(r"JSON schema: (\{.*\})\s*$", self.prompt) if not self.schema else None
        schema = json.loads(in_prompt[1]) if in_prompt else self.schema
        return json.dumps(instance(schema, chance)) if schema else instance({"type": "string"}, chance)


@dataclass
class Reply:
    body: dict | str | bytes | None
    """None drops the connection."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0.0


def _text_of(content):
    return content if isinstance(content, str) else "".join(block.get("text", "") for block in content)


def instance(schema, chance):
    """A value that fits the schema."""
    if "enum" in schema:
        return chance.choices(schema["enum"], [RARE_LABELS.get(v, 1) for v in schema["enum"]])[0]
    if schema.get("title") == "probabilities":
        weights = {label: chance.random() + 0.01 for label in schema["properties"]}
        total = sum(weights.values())
        return {label: round(weight / total, 3) for label, weight in weights.items()}
    match schema["type"]:
        case "object":
            return {name: instance(part, chance) for name, part in schema["properties"].items()}
        case "array":
            stated = re.search(r"minItems: (\d+)", schema.get("description", ""))
            length = int(stated[1]) if stated else schema.get("minItems", 2)
            return [instance(schema["items"], chance) for _ in range(length)]
        case "integer":
            return chance.randint(*map(int, _bounds(schema)))
        case "number":
            return round(chance.uniform(*_bounds(schema)), 2)
        case "boolean":
            return chance.random() < 0.5
    return " ".join(chance.choices(WORDS, k=chance.randint(20, 60))).capitalize() + "."


def _bounds(schema):
    # Anthropic's schemas carry their bounds in the description.
    stated = dict(re.findall(r"(minimum|maximum): (-?[\d.]+)", schema.get("description", ""))) | schema
    return float(stated.get("minimum", 0)), float(stated.get("maximum", 1))


def answer(call, text, stop="stop", input_tokens=None, cached=0, **message):
    """A reply with status 200. ``stop`` is in OpenAI's words; ``message`` adds fields to OpenAI's message."""
    read, written = input_tokens or len(call.prompt) // 4 + 1, len(text or "") // 4 + 1
    about = {"id": "loopback", "model": f"{call.model}-0001"}
    if call.api == "openai":
        choice = {"finish_reason": stop, "message": {"role": "assistant", "content": text} | message}
        usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        usage["prompt_tokens_details"] = {"cached_tokens": cached}
        about |= {"object": "chat.completion", "created": 0}
        return Reply(about | {"choices": [choice | {"index": 0}], "usage": usage})
    stops = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}
    thoughts = [{"type": "thinking", "thinking": t} for k, t in message.items() if k == "reasoning_content"]
    content = thoughts + ([] if text is None else [{"type": "text", "text": text}])
    usage = {"input_tokens": read - cached, "cache_read_input_tokens": cached, "output_tokens": written}
    about |= {"type": "message", "role": "assistant", "stop_reason": stops.get(stop, stop)}
    return Reply(about | {"content": content, "usage": usage})


def error(status, message="Something went wrong.", code="error", **headers):
    """A fault that answers with an error. ``retry_after=2`` sets that header."""
    named = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    body = {"type": "error", "error": {"message": message, "type": code, "code": code}}
    return lambda call: Reply(body, status, named)


TRANSPORT_FAULTS = {
    "server_error": error(500),
    "overloaded": error(529, "Overloaded", "overloaded_error"),
    "rate_limit": error(429, "Slow down.", "rate_limit_error", retry_after=0),
    "bad_gateway": lambda call: Reply("<html><h1>502 Bad Gateway</h1></html>", 502),
    "dropped": lambda call: Reply(None),
    "broken_json": lambda call: Reply(
        '{"id": "loopback", "choi', headers={"content-type": "application/json"}
    ),
    "html": lambda call: Reply("<html>Sign in to the network</html>"),
    "no_choices": lambda call: Reply({"id": "loopback", "choices": []}),
    "error_with_200": error(200, "Upstream failed.", "server_error"),
    "error_as_text": lambda call: answer(call, "Error code: 503 - the upstream service is unavailable"),
}
FORMAT_FAULTS = {
    "think_block": lambda call: answer(call, f'<think>SECRET {{"draft": 1}}</think>\n{call.answer}'),
    "think_unopened": lambda call: answer(call, f"SECRET musing\n</think>\n\n{call.answer}"),
    "think_unclosed": lambda call: answer(call, f"<think>SECRET {call.answer}"),
    "reasoning_only": lambda call: answer(call, None, reasoning_content="SECRET musing"),
    "cap_used_up": lambda call: answer(call, "", "length", reasoning_content="SECRET musing"),
    "fenced": lambda call: answer(
        call, f"Here:\n```json\n{call.answer}\n```" if call.schema else call.answer
    ),
    "cut_off": lambda call: answer(call, call.answer[: len(call.answer) // 2], "length"),
    "blank": lambda call: answer(call, " \n"),
    "null": lambda call: answer(call, None),
    "refusal": lambda call: answer(call, None, "content_filter"),
}
FATAL_FAULTS = {
    "wrong_key": error(401, "Incorrect API key provided.", "invalid_api_key"),
    "no_quota": error(429, "You exceeded your current quota.", "insufficient_quota"),
    "no_credit": error(402, "Add funds.", "billing_error"),
    "low_balance": error(400, "Your credit balance is too low to access the API.", "invalid_request_error"),
    "unknown_model": error(404, "The model does not exist.", "model_not_found"),
}


def flaky(rate, faults=TRANSPORT_FAULTS, seed=0):
    """A script that fails this share of requests, each with one of the faults."""
    chance = random.Random(seed)
    return lambda call: chance.choice(list(faults.values())) if chance.random() < rate else None


def first(*outcomes):
    """A script that gives these outcomes to the first requests, and the usual answer after that."""
    return lambda call: outcomes[call.number] if call.number < len(outcomes) else None


class Loopback:
    def __init__(self, script=None, latency=0.0, record=True, tls=None):
        self.tls = tls
        self.script, self.latency, self.record = script, latency, record
        self.requests = []
        self.count = self.in_flight = self.most_in_flight = 0
        self.first_at = None
        self.batches = {}
        """By id: the provider's record, with the submitted calls under "calls"."""
        self.hold_batches = False
        """While true, no batch finishes."""
        self.on_batch = None
        """Called when a batch has been accepted. It may return a Reply to send in place of the receipt."""
        self.most_queued = None
        """OpenAI fails a batch that takes the unfinished ones over this many calls."""
        self._files = {}

    def spec(self, name="mock", api="openai"):
        return f"{api}:{name}@{self.url}{'/v1' if api == 'openai' else ''}"

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=2**28)
        app.router.add_post("/v1/chat/completions", self._complete)
        app.router.add_post("/v1/messages", self._complete)
        app.router.add_post("/v1/files", self._upload)
        app.router.add_get("/v1/files/{id}/content", self._results)
        app.router.add_get("/v1/messages/batches/{id}/results", self._results)
        app.router.add_get("/count", self._count)
        for root in ("/v1/batches", "/v1/messages/batches"):
            app.router.add_post(root, self._submit)
            app.router.add_get(root, self._list)
            app.router.add_get(root + "/{id}", self._poll)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048, ssl_context=self.tls).start()
        self.url = f"{'https' if self.tls else 'http'}://127.0.0.1:{self._runner.addresses[0][1]}"

    def _reply_to(self, request, body):
        api = "anthropic" if "/messages" in request.path else "openai"
        headers = {name.lower(): value for name, value in request.headers.items()}
        call = Call(api, body, headers, dict(request.query), self.count, time.monotonic())
        self.count += 1
        self.first_at = self.first_at or time.time()
        if self.record:
            self.requests.append(call)
        outcome = self.script(call) if self.script else None
        outcome = outcome(call) if callable(outcome) else outcome
        if isinstance(outcome, Reply):
            return outcome
        if isinstance(outcome, dict):
            return answer(call, json.dumps(outcome))
        return answer(call, call.answer if outcome is None else outcome)

    async def _complete(self, request):
        due = time.monotonic() + self.latency
        reply = self._reply_to(request, await request.json())
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            await asyncio.sleep(due + reply.delay - time.monotonic())
        finally:
            self.in_flight -= 1
        return _send(request, reply)

    async def _count(self, request):
        return web.json_response(
            {"requests": self.count, "most_in_flight": self.most_in_flight, "first_at": self.first_at}
        )

    async def _upload(self, request):
        name = f"file-{len(self._files)}"
        self._files[name] = (await request.post())["file"].file.read().decode()
        return web.json_response({"id": name, "object": "file"})

    async def _submit(self, request):
        order, name = await request.json(), f"batch-{len(self.batches)}"
        if "requests" in order:
            calls = {item["custom_id"]: item["params"] for item in order["requests"]}
            about = {"type": "message_batch", "created_at": datetime.now(UTC).isoformat()}
            about["request_counts"] = {"processing": len(calls)}
        else:
            lines = map(json.loads, self._files[order["input_file_id"]].splitlines())
            calls = {item["custom_id"]: item["body"] for item in lines}
            about = {"object": "batch", "created_at": int(time.time()), "metadata": order.get("metadata")}
        if self.most_queued and len(calls) + self._queued() > self.most_queued:
            said = {"code": "token_limit_exceeded", "message": "Enqueued token limit reached for mock."}
            self.batches[name] = about | {"id": name, "calls": {}, "errors": {"data": [said]}}
            return web.json_response(self._state(name, done=False))
        replies = {key: self._reply_to(request, body) for key, body in calls.items()}
        result = _anthropic_result if "requests" in order else _openai_result
        lines = [json.dumps({"custom_id": key} | result(replies[key])) for key in reversed(replies)]
        self._files[name] = "\n".join(lines) + "\n"
        self.batches[name] = about | {"id": name, "calls": calls}
        receipt = (self.on_batch and self.on_batch()) or Reply(self._state(name, done=False))
        await asyncio.sleep(receipt.delay)
        return _send(request, receipt)

    def _queued(self):
        return sum(len(batch["calls"]) for batch in self.batches.values() if "results_url" not in batch)

    def _state(self, name, done):
        state = {key: value for key, value in self.batches[name].items() if key != "calls"}
        if not done:
            return state | {"status": "in_progress", "processing_status": "in_progress"}
        if "errors" in state:
            return state | {"status": "failed"}
        self.batches[name]["results_url"] = state["results_url"] = (
            f"{self.url}/v1/messages/batches/{name}/results"
        )
        return state | {"status": "completed", "processing_status": "ended", "output_file_id": name}

    async def _poll(self, request):
        if request.match_info["id"] not in self.batches:
            return _send(request, error(404, "No such batch.", "not_found_error")(None))
        return web.json_response(self._state(request.match_info["id"], not self.hold_batches))

    async def _list(self, request):
        states = [self._state(name, not self.hold_batches) for name in reversed(self.batches)]
        return web.json_response({"data": states, "has_more": False})

    async def _results(self, request):
        return web.Response(text=self._files[request.match_info["id"]], content_type="application/binary")


def _send(request, reply):
    if reply.body is None:
        request.transport.abort()
    if isinstance(reply.body, bytes):
        return web.Response(body=reply.body, status=reply.status, headers=reply.headers)
    if isinstance(reply.body, dict):
        return web.json_response(reply.body, status=reply.status, headers=reply.headers)
    headers = {"content-type": "text/html"} | reply.headers
    return web.Response(body=(reply.body or "").encode(), status=reply.status, headers=headers)


def _openai_result(reply):
    if not isinstance(reply.body, dict):
        return {"response": None, "error": {"code": "batch_expired", "message": "Not run in time."}}
    return {"response": {"status_code": reply.status, "body": reply.body}, "error": None}


def _anthropic_result(reply):
    if not isinstance(reply.body, dict):
        return {"result": {"type": "expired"}}
    if reply.status == 200:
        return {"result": {"type": "succeeded", "message": reply.body}}
    kind = {"type": "invalid_request_error"} if reply.status == 400 else {}
    return {"result": {"type": "errored", "error": {"type": "error", "error": reply.body["error"] | kind}}}


if __name__ == "__main__":
    with Loopback(latency=float(sys.argv[1]) if sys.argv[1:] else 0.0, record=False) as server:
        print(server.url, flush=True)
        threading.Event().wait()
