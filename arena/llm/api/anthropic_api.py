"""Anthropic's messages and message batches."""

from collections.abc import Mapping
from typing import Any

from arena.core.calls import Completion, Request
from arena.core.errors import Status
from arena.core.spec import Kind
from arena.llm.api.adapting import CACHE_HINT, alternating
from arena.llm.api.provider import Json, Provider, Result, count, json_lines, shared_ends
from arena.llm.pictures import show
from arena.llm.schemas import Schema

LONGEST_ENUM = 11

_STOPS: dict[str, Status] = {
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "pause_turn": "truncated",
    "refusal": "refused",
    "schema_enforcement_failed": "invalid",
}
_ERROR_STATUSES = {"invalid_request_error": 400, "permission_error": 403, "not_found_error": 404}


class AnthropicApi(Provider):
    path = "/v1/messages"
    client_class = "AsyncAnthropic"
    charges_the_cap = False

    def body(self, model: str, request: Request, cap: int, adaptations: frozenset[str]) -> Json:
        messages: list[Json] = [{"role": r, "content": c} for r, c in alternating(request.messages)]
        for message in shared_ends(messages) if CACHE_HINT not in adaptations else ():
            mark = {"cache_control": {"type": "ephemeral"}}
            message["content"] = [{"type": "text", "text": message["content"]} | mark]
        if request.pictures:
            show(request.pictures, messages[-1], Kind.ANTHROPIC)
        body: Json = {"model": model, "max_tokens": cap, "messages": messages}
        if messages[0]["role"] == "system":
            body["system"] = messages.pop(0)["content"]
        # The version of the API that the SDK asks for refuses any. An older run's server may have taken it.
        if request.temperature is not None and self._as_first_released:
            body["temperature"] = request.temperature
        if request.schema:
            body["output_config"] = {"format": {"type": "json_schema", "schema": _accepted(request.schema)}}
        return body

    def marks_prefixes(self, model: str) -> bool:
        return True

    def read(self, reply: Json) -> Completion:
        usage, stop = reply.get("usage"), reply.get("stop_reason")
        cached, stored = count(usage, "cache_read_input_tokens"), count(usage, "cache_creation_input_tokens")
        blocks, details = reply["content"] or (), reply.get("stop_details") or {}
        why = (stop, details.get("category"), details.get("explanation"))
        return Completion(
            "".join(block["text"] or "" for block in blocks if block["type"] == "text"),
            _STOPS.get(str(stop), "ok"),
            detail=": ".join(map(str, filter(None, why))) if stop in _STOPS else "",
            reasoning="".join(block.get("thinking") or "" for block in blocks),
            model=str(reply.get("model") or ""),
            input_tokens=count(usage, "input_tokens") + cached + stored,
            cached_tokens=cached,
            cache_write_tokens=stored,
            output_tokens=count(usage, "output_tokens"),
        )

    async def submit(self, bodies: Mapping[str, Json], tag: str) -> str:
        order = {"requests": [{"custom_id": key, "params": body} for key, body in bodies.items()]}
        with self._sdk() as client:
            return str((await client.post("/v1/messages/batches", cast_to=object, body=order))["id"])

    async def find(self, tag: str, size: int, since: float) -> list[str]:
        # A message batch takes no tag, so go by time and size. Its results will tell.
        found = []
        with self._sdk() as client:
            async for batch in client.messages.batches.list(limit=100):
                if batch.created_at.timestamp() < since:
                    break
                if sum(filter(None, batch.request_counts.to_dict().values())) == size:
                    found.append(batch.id)
        return found

    async def results(self, batch: str) -> dict[str, Result] | None:
        with self._sdk() as client:
            if (await client.messages.batches.retrieve(batch)).processing_status != "ended":
                return None
            raw = await client.get(f"/v1/messages/batches/{batch}/results", cast_to=bytes)
            return {line["custom_id"]: _result(line["result"]) for line in json_lines(raw)}


def _result(result: Json) -> Result:
    if result["type"] == "succeeded":
        return 200, result["message"]
    error = result.get("error", {}).get("error") or {"message": f"the call was {result['type']}"}
    return _ERROR_STATUSES.get(error.get("type", ""), 500), {"error": error}


def _accepted(schema: Schema) -> Schema:
    """Bounds are refused, so short integer ranges become enums and the SDK describes the rest."""
    from anthropic import transform_schema

    return _never_empty(transform_schema(_with_enums(schema)), schema)


def _never_empty(accepted: Schema, schema: Schema) -> Schema:
    """Of an array's length, only "at least one" can be enforced. The description has the rest."""
    if schema.get("minItems"):
        accepted["minItems"] = 1
    for name, part in schema.get("properties", {}).items():
        _never_empty(accepted["properties"][name], part)
    return accepted


def _with_enums(schema: Any) -> Any:
    if "properties" in schema:
        return schema | {"properties": {name: _with_enums(s) for name, s in schema["properties"].items()}}
    if "items" in schema:
        return schema | {"items": _with_enums(schema["items"])}
    if schema.get("type") == "integer" and {"minimum", "maximum"} <= schema.keys():
        values = range(int(schema["minimum"]), int(schema["maximum"]) + 1)
        if len(values) <= LONGEST_ENUM:
            return {k: v for k, v in schema.items() if k not in ("minimum", "maximum")} | {
                "enum": list(values)
            }
    return schema
