"""OpenAI's chat completions and batches, which many other servers speak too."""

import json
import re
import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from arena.core.calls import Completion, Request
from arena.core.errors import Status
from arena.core.spec import Kind
from arena.llm.api.adapting import CACHE_HINT, NEWER_TOKEN_FIELD, TOKEN_FIELD
from arena.llm.api.faults import Fault
from arena.llm.api.hosts import is_azure, is_makers
from arena.llm.api.provider import Json, Provider, Result, count, json_lines, shared_ends
from arena.llm.parsing import closing_json
from arena.llm.pictures import show

CACHED_PREFIX = 4096
"""About the characters of the shortest prefix that OpenAI caches."""
FIRST_WITH_BREAKPOINTS = (5, 6)

_GPT_VERSION = re.compile(r"\bgpt-(\d)(?:\.(\d+))?\b")
_STOPS: dict[str, Status] = {"length": "truncated", "model_length": "truncated", "content_filter": "refused"}


class OpenAiApi(Provider):
    path = "/chat/completions"
    client_class = "AsyncOpenAI"
    charges_the_cap = True

    @cached_property
    def cap_field(self) -> str:
        """Other servers may read max_tokens alone, and Ollama does not say so."""
        newer = (
            self._as_first_released or is_makers("openai", self._address.url) or is_azure(self._address.url)
        )
        return "max_completion_tokens" if newer else "max_tokens"

    def marks_prefixes(self, model: str) -> bool:
        version = _GPT_VERSION.search(model)
        return bool(version and (int(version[1]), int(version[2] or 0)) >= FIRST_WITH_BREAKPOINTS)

    def body(self, model: str, request: Request, cap: int, adaptations: frozenset[str]) -> Json:
        body: Json = {"model": model, "messages": [{"role": r, "content": c} for r, c in request.messages]}
        newer = self.cap_field == "max_completion_tokens" and TOKEN_FIELD not in adaptations
        body["max_completion_tokens" if newer or NEWER_TOKEN_FIELD in adaptations else "max_tokens"] = cap
        if request.temperature is not None:
            body["temperature"] = request.temperature
        if request.seed is not None:
            body["seed"] = request.seed
        if request.schema:
            shape = {"name": "answer", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        if CACHE_HINT not in adaptations:
            prefix = "".join(message.content for message in request.messages)[:CACHED_PREFIX]
            body["prompt_cache_key"] = f"{zlib.crc32(prefix.encode(errors='replace')):08x}"
            if self.marks_prefixes(model):
                # Left to itself, the server pays to store each prompt up to its very end.
                body["prompt_cache_options"] = {"mode": "explicit"}
                for message in shared_ends(body["messages"]):
                    mark = {"prompt_cache_breakpoint": {"mode": "explicit"}}
                    message["content"] = [{"type": "text", "text": message["content"]} | mark]
        if request.pictures:
            show(request.pictures, body["messages"][-1], Kind.OPENAI)
        return body

    def read(self, reply: Json) -> Completion:
        if not reply["choices"]:
            raise Fault("empty", "the reply holds no choices")
        choice, usage = reply["choices"][0], reply.get("usage")
        stop = choice.get("finish_reason")
        if str(stop).startswith("content_filter"):  # Gemini adds the filter's name, and sends no message.
            choice, stop = {"message": {}} | choice, "content_filter"
        message = choice["message"]
        if stop in ("error", "abort") or choice.get("error"):
            raise Fault("transient", f"the answer broke off: {choice.get('error', stop)}")
        text, status = _text(message.get("content")), _STOPS.get(stop, "ok")
        if message.get("refusal"):
            status = "refused"
        reasoning = message.get("reasoning_content") or message.get("reasoning")
        if status == "ok" and not text.strip() and isinstance(reasoning, str):
            # A server that waits in vain for the end of reasoning files the answer under it.
            text = closing_json(reasoning)
            status = "repaired" if text else "invalid"
        # Some servers count reasoning in the total alone.
        read = count(usage, "prompt_tokens")
        return Completion(
            text,
            status,
            detail=str(message.get("refusal") or stop) if status in ("refused", "truncated") else "",
            model=str(reply.get("model") or ""),
            input_tokens=read,
            cached_tokens=count(usage, "prompt_tokens_details", "cached_tokens"),
            cache_write_tokens=count(usage, "prompt_tokens_details", "cache_write_tokens"),
            output_tokens=max(
                count(usage, "completion_tokens"), count(usage, "total_tokens") - read if read else 0
            ),
            reasoning=reasoning if isinstance(reasoning, str) else "",
        )

    async def submit(self, bodies: Mapping[str, Json], tag: str) -> str:
        url = "/v1/chat/completions"
        lines = (
            json.dumps({"custom_id": k, "method": "POST", "url": url, "body": b}) for k, b in bodies.items()
        )
        with self._sdk() as client:
            file = await client.files.create(
                file=(f"{tag}.jsonl", "\n".join(lines).encode()), purpose="batch"
            )
            batch = await client.batches.create(
                input_file_id=file.id, endpoint=url, completion_window="24h", metadata={"arena": tag}
            )
            return str(batch.id)

    async def find(self, tag: str, size: int, since: float) -> list[str]:
        with self._sdk() as client:
            async for batch in client.batches.list(limit=100):
                if (batch.metadata or {}).get("arena") == tag:
                    return [batch.id]
                if batch.created_at < since:
                    break
        return []

    async def results(self, batch: str) -> dict[str, Result] | None:
        with self._sdk() as client:
            state = await client.batches.retrieve(batch)
            if state.status not in ("completed", "failed", "expired", "cancelled"):
                return None
            lines: list[Json] = []
            for file in filter(None, (state.output_file_id, state.error_file_id)):
                lines += json_lines((await client.files.content(file)).content)
            if state.status == "failed" and not lines:
                errors = state.errors.data if state.errors else None
                raise Fault(
                    "rejected", f"batch {batch} failed: {errors[0].message if errors else 'no reason'}"
                )
            return {line["custom_id"]: _result(line) for line in lines}


def _result(line: Json) -> Result:
    response = line.get("response")
    return (response["status_code"], response["body"]) if response else (500, {"error": line.get("error")})


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content or () if part.get("type") == "text")
