"""Sends a Chat request through litellm, which translates it for the model's provider."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from functools import lru_cache
from importlib.util import find_spec
from typing import Any

from ....config.settings import Candidate
from ...errors import ApiError
from ...fitting.draft import Draft
from ...fitting.tools import name_restorer
from ...protocols.base import Json
from ...protocols.provider_side import stops_of
from ...protocols.stop_sequences import StopSequences, cut
from ...wire import loads, object_in
from ..tap import Tap
from .arguments import arguments_of, drop_refused, fitted_draft, model_string
from .library import load_litellm
from .shapes import LitellmRoute

_PACKAGES = {"vertex_ai": ("google.auth", "google-auth"), "bedrock": ("boto3", "boto3")}
_KEPT_CHUNKS = 16
"""At each end of a stream whose usage the tap reads."""


async def send(
    candidate: Candidate, chat: Json, headers: dict[str, str], cache_key: str | None, tap: Tap
) -> Json | AsyncIterator[Json]:
    """A completion, or its chunks."""
    litellm, route = await asyncio.to_thread(_litellm_for, candidate.name)
    # litellm cannot encode the half emoji (a lone surrogate) that cut text holds.
    chat = loads(json.dumps(chat, ensure_ascii=False).encode("utf-8", "replace"))
    draft = fitted_draft(chat, candidate, route, cache_key)
    while True:
        arguments: Json = {"timeout": candidate.timeout} | arguments_of(draft, candidate, route)
        arguments |= {"model": model_string(draft, candidate, route), "num_retries": 0, "max_retries": 0}
        if headers:
            arguments["extra_headers"] = headers | arguments.get("extra_headers", {})
        tap.fitted = tuple(draft.notes)
        try:
            return await _called(litellm, arguments, _finisher(draft, chat), tap)
        except litellm.BadRequestError as error:
            if tap.sent or not (isinstance(error, litellm.UnsupportedParamsError) or "drop_params" in str(error)):
                raise
            drop_refused(draft, candidate, str(error))


async def _called(
    litellm: Any, arguments: Json, finish: Callable[[Json], Json], tap: Tap
) -> Json | AsyncIterator[Json]:
    if not tap.streamed:
        return finish((await litellm.acompletion(**arguments)).model_dump(warnings=False))
    reply = await litellm.acompletion(**arguments, stream=True, stream_options={"include_usage": True})
    if reply.completion_stream is None:  # Some routes would not connect until the first chunk is asked for.
        await reply.fetch_stream()
    return _litellm_chunks(reply, finish, tap)


def _finisher(draft: Draft, chat: Json) -> Callable[[Json], Json]:
    """A function that does to a completion, or to each chunk, what fitting has left to the gateway."""
    restore = name_restorer(draft.names)
    stops = StopSequences(stops_of(chat)) if "stop:emulated" in draft.notes else None

    def finish(reply: Json) -> Json:
        reply = object_in(restore(json.dumps(reply).encode())) if draft.names else reply
        return cut(reply, stops) if stops else reply

    return finish


@lru_cache(maxsize=256)
def _litellm_for(model: str) -> tuple[Any, LitellmRoute]:
    litellm = load_litellm()
    try:
        name, provider, *_ = litellm.get_llm_provider(model)
    except litellm.BadRequestError:
        raise ApiError(500, "provider_error", f"litellm knows no provider for '{model}'. Correct its prefix.") from None
    if provider in _PACKAGES and not _is_installed(_PACKAGES[provider][0]):
        package = _PACKAGES[provider][1]
        raise ApiError(500, "provider_error", f"'{model}' needs {package} on the gateway: pip install {package}")
    takes = litellm.get_supported_openai_params(model=name, custom_llm_provider=provider) or []
    return litellm, LitellmRoute(provider, name, frozenset(takes))


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:
        return False


async def _litellm_chunks(reply: Any, finish: Callable[[Json], Json], tap: Tap) -> AsyncIterator[Json]:
    has_gap = False
    async for chunk in reply:
        # litellm keeps every chunk, at several KB each, to count the tokens of a provider that reports none.
        if len(reply.chunks) > 4 * _KEPT_CHUNKS and tap.meter.is_whole is not None:
            del reply.chunks[_KEPT_CHUNKS:-_KEPT_CHUNKS]
            reply.response_uptil_now, has_gap = "", True
        yield finish(chunk.model_dump(exclude_none=True, exclude={"usage"} if has_gap else None, warnings=False))
    if tap.meter.is_whole is None:
        tap.meter.is_whole = bool(reply.received_finish_reason)
