"""Asks a `litellm:` model for embeddings, and answers as OpenAI's endpoint does."""

import asyncio
import base64
import json
import struct
import weakref
from typing import Any

from ....config.settings import Candidate
from ...errors import ApiError
from ...protocols.base import Json, Request
from ...reply_limits import OverLimit, ReplyGuard
from ...response import Response, error_response
from ...wire import object_in
from ..tap import Tap, current_tap
from .library import load_litellm

_PASSED_ON = ("input", "dimensions", "user", "input_type", "task_type")
"""The client's fields that litellm gets. It would take others, such as `api_base`, as orders to itself."""
_READ_OPENAI_TOKENS = ("openai", "azure")


async def embed(candidate: Candidate, request: Request) -> Response:
    """Every failure is a reply, too."""
    token = current_tap.set(weakref.ref(tap := Tap(False, ReplyGuard(candidate))))
    try:
        body = await _embeddings(candidate, object_in(request.endpoint.body_for(request, candidate)))
    except ApiError as error:
        if isinstance(tap.fault, OverLimit):
            return error_response(request.endpoint, tap.fault.error, "cut", final=True)
        return error_response(request.endpoint, error, final=error.status == 504)
    finally:
        current_tap.reset(token)
        await tap.close()
    return Response(200, [(b"content-type", b"application/json")], json.dumps(body).encode())


async def _embeddings(candidate: Candidate, asked: Json) -> Json:
    litellm = await asyncio.to_thread(load_litellm)
    arguments = {name: value for name, value in asked.items() if name in _PASSED_ON or name in candidate.params}
    arguments.pop("encoding_format", None)
    try:
        _check_input(candidate, litellm.get_llm_provider(candidate.name)[1], asked["input"])
        options = {"model": candidate.name, "num_retries": 0, "max_retries": 0}
        reply = await litellm.aembedding(**{"timeout": candidate.timeout} | arguments | options)
    except ApiError:
        raise
    except Exception as error:  # litellm's errors have no base class of their own.
        status = 504 if isinstance(error, litellm.Timeout) else getattr(error, "status_code", None) or 502
        message = f"The provider of model '{candidate.key}' failed: {str(error)[:1000]}"
        raise ApiError(status if 400 <= status < 600 else 502, "provider_error", message) from None
    encode = _base64 if asked.get("encoding_format") == "base64" else list
    data = [
        {"object": "embedding", "index": index, "embedding": encode(each["embedding"])}
        for index, each in enumerate(reply.data)
    ]
    tokens = (reply.usage.prompt_tokens or reply.usage.total_tokens) if reply.usage else 0
    usage = {"prompt_tokens": tokens, "total_tokens": tokens}
    return {"object": "list", "model": reply.model or candidate.name, "data": data, "usage": usage}


def _check_input(candidate: Candidate, provider: str, given: Any) -> None:
    first = given[0] if isinstance(given, list) and given else None
    if (
        isinstance(first[0] if isinstance(first, list) and first else first, int)
        and provider not in _READ_OPENAI_TOKENS
    ):
        message = (
            f"Model '{candidate.key}' does not read OpenAI's token numbers. Send text as `input`. "
            "In LangChain, give OpenAIEmbeddings `check_embedding_ctx_length=False`."
        )
        raise ApiError(400, "untranslatable", message, "input")


def _base64(vector: list[float]) -> str:
    return base64.b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode()
