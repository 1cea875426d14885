"""Which calls of eval trials may share a reply, in the gateway and in `ModelSelector`. No I/O."""

import hashlib
from collections.abc import Mapping

from ...config.digests import digest
from ..protocols.base import Request, leniently, objects
from ..protocols.registry import EMBEDDINGS, PIVOT, PROFILES, PROTOCOLS
from ..wire import Fields

LONGEST_WAIT_S = 600.0
"""A call waits so long for the same request of another trial, and is then sent itself."""

_ENDPOINTS = {endpoint.name: endpoint for endpoint in PROTOCOLS}
_PLAIN = (EMBEDDINGS.name, "text")
"""Formats that have neither tools nor stored state."""
_GEMINI_FUNCTIONS = {"functionDeclarations", "function_declarations"}


def may_share(protocol: str, fields: Fields, *, is_translated: bool = False) -> bool:
    """Whether a request's whole effect is its reply.

    It is not if the provider runs a tool for it, reads something that it has stored, or stores the reply: one trial
    could then change or delete what another goes on from. A translated request stores nothing.
    """
    request = Request(_ENDPOINTS.get(protocol, PIVOT), fields, "", False, 0)
    if protocol == "gemini":
        tools = objects(leniently(request, "tools"))
        is_cached = leniently(request, "cachedContent") or leniently(request, "cached_content")
        return not is_cached and all(tool.keys() <= _GEMINI_FUNCTIONS for tool in tools)
    if (profile := PROFILES.get(protocol)) is None:
        return protocol in _PLAIN
    store = leniently(request, "store")
    is_stored = (store is not False and not is_translated) if profile.stores_by_default else store
    if is_stored or any(leniently(request, name) for name in ("background", "audio")):
        return False
    return profile.vendor_feature(request) is None


def scope_of(agent: str, version: str, item_hash: str) -> str:
    """Names the trials that may share replies. Items never share one, so that they stay independent draws."""
    return digest(agent, version, item_hash)


def request_key(scope: str, destination: str, headers: Mapping[str, str], fields: Fields) -> str:
    """The same for identical requests. Only the order of the body's own fields is ignored, as no model sees it."""
    body = [(name, hashlib.sha256(bytes(value)).hexdigest()) for name, value in sorted(fields.items())]
    return digest(scope, destination, dict(headers), body)


def reply_key(request: str, occurrence: int) -> str:
    """A request that a trial repeats is a new call: its n-th shares a reply only with the n-th of other trials."""
    return f"{request} {occurrence}"
