"""Reaches, through litellm, the providers that do not speak Chat Completions."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Mapping
from functools import cache
from typing import Any

from ..config.settings import Candidate
from .protocols.base import Request
from .refusal import Refusal
from .response import Response, Stream, refused, relayed
from .wire import loads

# litellm reads its own options from the same arguments as the request's fields, so a client's unknown field could
# choose the address, the key or a callback. Only the protocol's fields get through.
_FIELDS = frozenset({
    "model", "messages", "stream", "stream_options", "audio", "frequency_penalty", "function_call", "functions",
    "logit_bias", "logprobs", "max_completion_tokens", "max_tokens", "modalities", "n", "parallel_tool_calls",
    "prediction", "presence_penalty", "prompt_cache_key", "reasoning_effort", "response_format", "safety_identifier",
    "seed", "service_tier", "stop", "store", "temperature", "thinking", "tool_choice", "tools", "top_k",
    "top_logprobs", "top_p", "user", "verbosity", "web_search_options",
})  # fmt: skip


@cache
def load_litellm() -> Any:
    """Takes seconds and 200 MB, so it runs on a thread and only where a model needs it."""
    # Without these, the import reads .env and downloads a price table.
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
    import litellm

    litellm.suppress_debug_info = True
    return litellm


async def translated(
    candidate: Candidate, request: Request, client: Mapping[str, str], cache_key: str | None
) -> Response:
    fields, stream = loads(request.body_for(candidate)), request.stream
    if unknown := sorted(fields.keys() - _FIELDS - candidate.params.keys()):
        message = f"`{unknown[0]}` cannot be translated for model '{candidate.key}'. Leave it out of the request."
        return refused(request.protocol, Refusal(400, "untranslatable", message, unknown[0]))
    if candidate.protocol == "anthropic":
        # With no key at all, litellm would send the environment's own to this address.
        key = candidate.api_key or "none"
        fields |= {"model": f"anthropic/{candidate.name}", "api_base": candidate.base_url, "api_key": key}
    litellm = await asyncio.to_thread(load_litellm)
    try:
        reply = await litellm.acompletion(**{"timeout": candidate.timeout, **fields, "num_retries": 0})
    except Exception as error:
        refusal = _refusal(error)
        sent = getattr(error, "litellm_response_headers", None) or {}
        retry = [(name.encode(), value.encode()) for name, value in sent.items() if "retry" in name.lower()]
        return _whole(refusal.status, refusal.body, relayed(retry))
    if not stream:
        return _whole(200, json.dumps(reply.model_dump()).encode(), [])
    return Response(200, [(b"content-type", b"text/event-stream")], stream=Stream(_events(reply), reply.aclose))


def _refusal(error: Exception) -> Refusal:
    status = getattr(error, "status_code", None)
    message = str(getattr(error, "message", error)).partition("\nTraceback")[0]
    return Refusal(status if isinstance(status, int) and 400 <= status < 600 else 502, "provider_error", message)


def _whole(status: int, body: bytes, headers: list[tuple[bytes, bytes]]) -> Response:
    return Response(status, [(b"content-type", b"application/json"), *headers], body)


async def _events(reply: Any) -> AsyncIterator[bytes]:
    try:
        async for chunk in reply:
            event = chunk.model_dump(exclude_none=True)
            choices = event.get("choices", [])
            if any(choice.get("finish_reason") for choice in choices) and not reply.received_finish_reason:
                return  # litellm makes up an ending for a stream that was cut.
            if event.get("usage") and not any(choice.get("delta") or choice.get("finish_reason") for choice in choices):
                event["choices"] = []
            yield b"data: " + json.dumps(event).encode() + b"\n\n"
    except Exception as error:
        yield b"data: " + _refusal(error).body + b"\n\n"
    else:
        yield b"data: [DONE]\n\n"
