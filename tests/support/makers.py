"""Scripts for the loopback server that enforce a provider's rules, as its SDK, docs or users state them."""

import json
import time

from tests.support.loopback import Reply, answer, error

LARGEST_GRAMMAR = 3000
COMPILATIONS_A_MINUTE = 20
SHORTEST_CACHED = 4096
"""Characters, for 1,024 tokens."""


def invalid(message, code="invalid_request_error"):
    return error(400, message, code)


def parts_of(schema):
    yield schema
    for part in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from parts_of(part)


class PromptCache:
    """Written at the marks of a request, and readable only once that request has been answered."""

    def __init__(self, latency=0.0):
        self.latency, self._ready = latency, {}
        self.input = self.read = self.written = 0

    def bill(self, call, mark, implicit=False):
        """Tokens read from the cache, and written to it."""
        system = [{"content": call.body["system"]}] if "system" in call.body else []
        marked = [mark in m["content"][-1] for m in system + call.body["messages"]]
        marked[-1] |= implicit
        prefix, size, read, last = hash((call.model, str(call.schema))), 0, 0, 0
        for (_, text), is_marked in zip(call.messages, marked, strict=True):
            prefix, size = hash((prefix, text)), size + len(text)
            if self._ready.get(prefix, float("inf")) <= time.monotonic():
                read = size
            elif is_marked and size >= SHORTEST_CACHED:
                self._ready.setdefault(prefix, time.monotonic() + 0.9 * self.latency)
                last = size
        read, written = read // 4, max(last - read, 0) // 4
        self.input, self.read, self.written = self.input + size // 4, self.read + read, self.written + written
        return read, written


class Anthropic(PromptCache):
    def __init__(self, latency=0.0):
        super().__init__(latency)
        self.compiled = set()

    def __call__(self, call):
        schema = call.schema or {}
        if "temperature" in call.body:
            return invalid("temperature: Extra inputs are not permitted")
        if any(
            part.keys() & {"minimum", "maximum", "maxItems"} or part.get("minItems", 0) > 1
            for part in parts_of(schema)
        ):
            return invalid("output_config.format.schema: bounds are not supported")
        if len(json.dumps(schema)) > LARGEST_GRAMMAR:
            return invalid("The compiled grammar is too large, which would cause performance issues.")
        if len(self.compiled | {json.dumps(schema)}) > COMPILATIONS_A_MINUTE:
            return error(429, "Grammar compilation rate limit exceeded.", "rate_limit_error")
        self.compiled.add(json.dumps(schema))
        if schema.get("properties", {}).keys() & {"thought", "thinking", "reasoning"}:
            details = {"type": "refusal", "category": "reasoning_extraction", "explanation": None}
            return Reply(answer(call, None, "content_filter").body | {"stop_details": details})
        read, written = self.bill(call, "cache_control")
        reply = answer(call, call.answer, cached=read)
        reply.body["usage"]["cache_creation_input_tokens"] = written
        reply.body["usage"]["input_tokens"] -= written
        return reply


class OpenAi(PromptCache):
    """A reasoning model of GPT-5.6 or later."""

    def __call__(self, call):
        if "max_tokens" in call.body:
            return invalid("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if call.body.get("temperature", 1) != 1:
            return invalid("Unsupported value: 'temperature'. Only the default (1) value is supported.")
        for part in parts_of(call.schema or {}):
            if "properties" in part and (
                part.get("additionalProperties") is not False or part["required"] != list(part["properties"])
            ):
                return invalid("Invalid schema for response_format 'answer'.")
        implicit = call.body.get("prompt_cache_options", {}).get("mode") != "explicit"
        read, written = self.bill(call, "prompt_cache_breakpoint", implicit)
        reply = answer(call, call.answer, cached=read)
        reply.body["usage"]["prompt_tokens_details"]["cache_write_tokens"] = written
        return reply


def azure(key):
    rules = OpenAi()
    denied = error(401, "Access denied due to invalid subscription key.")
    return lambda call: rules(call) if call.headers.get("api-key") == key else denied


def gemini(call):
    """Its errors come in a list, it names unknown fields, and it counts thinking in the total alone."""
    for field in call.body.keys() & {"seed", "prompt_cache_key"}:
        said = f'Invalid JSON payload received. Unknown name "{field}": Cannot find field.'
        return Reply(json.dumps([{"error": {"code": 400, "message": said}}]), 400)
    reply = answer(call, call.answer)
    reply.body["usage"]["total_tokens"] += 1000
    return reply


def openrouter(call):
    """In front of Claude, whose complaint it passes on in the metadata."""
    if "temperature" not in call.body:
        return None
    raw = json.dumps(invalid("`temperature` is deprecated for this model.")(call).body)
    return Reply(
        {"error": {"message": "Provider returned error", "code": 400, "metadata": {"raw": raw}}}, 400
    )


def vllm(call):
    if len(call.prompt) // 4 + call.body["max_tokens"] > 4096:
        return invalid("This model's maximum context length is 4096 tokens.", "BadRequestError")
    return None


def ollama(call):
    """Without max_tokens it writes on until its context is full."""
    return None if "max_tokens" in call.body else answer(call, "and so on " * 5000, "length")
