"""What a server's error means: try again, change the request, or stop."""

import json
import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, Literal

Kind = Literal["unreachable", "transient", "busy", "empty", "rejected", "refused", "invalid", "fatal"]
OF_THE_REQUEST: tuple[Kind, ...] = ("rejected", "refused", "invalid")
"""These say nothing about the server's health, and waiting does not cure them."""
DENIED = "access was denied"

_NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|credits?|balance|funds)|billing_(error|hard_limit)|credit balance"
    r"|specified \w* ?api usage limits|enforced_spend_limit_reached",
    re.IGNORECASE,
)
_WRONG_KEY = re.compile(r"invalid_api_key|authentication_error|api key not valid", re.IGNORECASE)
_NO_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such) model|not a valid model|model \S+ (does not exist|not found)",
    re.IGNORECASE,
)
_POLICY = re.compile(r"content[_ ](filter|policy|management)|invalid_prompt|moderation", re.IGNORECASE)
# Some servers report these faults of the request with status 500.
_TEMPLATE = re.compile(r"roles must alternate|system role not supported", re.IGNORECASE)
_OVER_THE_MINUTE = re.compile(r"request too large", re.IGNORECASE)
# Whole phrases, since an argument may well start with "Error:" and speak of quotas or servers.
_OUTAGE = (
    r"[45]\d\d\b(?! \w+s\b)|.{0,80}(rate.limit (exceeded|reached)|exceeded your current quota"
    r"|status( code)? [45]\d\d"
    r"|(quota|deadline) exceeded|connection (reset|refused|closed|error)|(request|connection) timed out"
    r"|upstream (connect|error|server|service|request)|internal server error|(server|model) is overloaded)"
)
_ERROR_AS_TEXT = re.compile(
    r"""\s*(\{\s*("type":\s*"error",\s*)?["']error["']\s*:|<!doctype html|<html\b|\[(api )?error\b"""
    rf"|(api |http |proxy )?error( code)?(: ?| (?=\d))({_OUTAGE})|[\w.]+(Error|Exception):"
    r"|(\d{3} )?(internal server error|bad gateway|service unavailable|rate limit (exceeded|reached))"
    r"(\W*$|[.:] ))",
    re.IGNORECASE,
)


class Fault(Exception):
    """One attempt that brought no answer. Its message may quote credentials: redact it before showing it."""

    def __init__(self, kind: Kind, message: str, wait: float | None = None, cause: str = "") -> None:
        super().__init__(message)
        self.kind, self.message, self.wait, self.cause = kind, message, wait, cause
        self.asks_to_wait = kind == "busy" or wait is not None


def classify(status: int, body: Any, headers: Mapping[str, str] | None = None) -> Fault:
    """The fault behind an HTTP status and its body, which may be parsed JSON or anything else."""
    message = f"status {status}: {_said(body)}"
    if cause := _fatal_cause(status, message):
        return Fault("fatal", message, cause=cause)
    if "json_validate_failed" in message:
        return Fault("invalid", message)
    if status == 429 and _OVER_THE_MINUTE.search(message):
        return Fault("rejected", message)
    if "compilation rate limit" in message.lower():
        return Fault("busy", message, _retry_after(headers or {}))
    if status in (400, 403, 422, 451) and _POLICY.search(message):
        return Fault("refused", message)
    if status in (400, 413, 422, 451, 501) or _TEMPLATE.search(message):
        return Fault("rejected", message)
    return Fault("busy" if status in (429, 529) else "transient", message, _retry_after(headers or {}))


def checked_body(status: int, body: Any) -> dict[str, Any]:
    """The JSON object of a reply that should be a success, or Fault."""
    if status != 200:
        raise classify(status, body)
    if not isinstance(body, dict):
        raise Fault("transient", f"the reply is not JSON: {_said(body)}")
    if error := body.get("error"):
        code = error.get("code") if isinstance(error, dict) else None
        raise classify(code if isinstance(code, int) and code >= 400 else status, body)
    return body


def refuse_error_text(text: str) -> None:
    """Proxies pass their own errors off as the model's answer."""
    if _ERROR_AS_TEXT.match(text):
        raise Fault("transient", f"an error came in place of the answer: {text}")


def parsed(raw: bytes) -> Any:
    text = raw.decode(errors="replace")
    try:
        return json.loads(text)
    except ValueError:
        return text


def _fatal_cause(status: int, message: str) -> str:
    if status == 402 or _NO_CREDIT.search(message):
        return "the account has no credit"
    if status == 401 or _WRONG_KEY.search(message):
        return "the API key was refused"
    if status in (404, 405) or (status < 500 and _NO_MODEL.search(message)):
        return "the model or the URL is unknown (an OpenAI-compatible URL usually ends in /v1)"
    if status == 403 and not _POLICY.search(message):
        return DENIED
    return "the URL redirects elsewhere" if 300 <= status < 400 else ""


def _said(body: Any) -> str:
    if isinstance(body, list) and body:  # Gemini
        body = body[0]
    error = body.get("error", body) if isinstance(body, dict) else body
    if not isinstance(error, dict) or not error.get("message"):
        return str(error)
    # Anthropic has its finer code in the details, and OpenRouter the provider's own words in the metadata.
    error = {**_object(error.get("details")), **_object(error.get("metadata")), **error}
    tags = dict.fromkeys(str(error[key]) for key in ("type", "code", "param", "error_code") if error.get(key))
    said = f"{error['message']} ({', '.join(tags)})" if tags else str(error["message"])
    if raw := error.get("raw"):
        said += f": {_said(parsed(raw.encode(errors='replace')) if isinstance(raw, str) else raw)}"
    return said


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _retry_after(headers: Mapping[str, str]) -> float | None:
    stated = headers.get("retry-after", "")
    try:
        if "retry-after-ms" in headers:
            seconds = float(headers["retry-after-ms"]) / 1000
        elif ":" in stated:
            seconds = parsedate_to_datetime(stated).timestamp() - time.time()
        else:
            seconds = float(stated)
    except ValueError:
        return None
    return None if math.isnan(seconds) else max(seconds, 0.0)
