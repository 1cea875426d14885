"""Makes a recorded request safe to send again, and bounds what that may cost. No I/O."""

from dataclasses import replace
from typing import NamedTuple

from ...config.catalog import model_info
from ...config.prices import Usage
from ...config.settings import Candidate
from ...router.protocols.base import Json, Request, leniently
from ...router.protocols.profile import HOSTED_TOOL
from ...router.protocols.registry import PROFILES, PROTOCOLS
from ...router.wire import raw
from ...store.recordings import Recording

_ENDPOINTS = {endpoint.name: endpoint for endpoint in PROTOCOLS}
_LEFT_OUT = ("stream", "stream_options", "n", "store", "metadata")
_LIMITS = {name for profile in PROFILES.values() for name in profile.limit_fields}
_LONGEST_REPLY = 32_768
"""In tokens, for a model that the catalog does not list."""
_SHORTEST_LIMIT, _LONGEST_LIMIT = 512, 4096
"""The tokens that a limit of the run's own leaves, beyond a multiple of the recorded reply's."""
_ADDED_TOKENS = 500
"""What a vendor adds to a prompt, such as its instructions for using tools."""


class BoundedRequest(NamedTuple):
    """A request, with the most that it may cost."""

    request: Request
    most_nano: int
    is_limited: bool = False
    """The run has set or lowered the limit on the reply's tokens, to stay within its budget."""


def request_of(recording: Recording) -> Request:
    """The request for one whole reply, which the vendor is not to store. Raises `ApiError` and `KeyError`."""
    request = _ENDPOINTS[recording.protocol].parse(recording.request.encode(errors="replace"))
    fields = {name: value for name, value in request.fields.items() if name not in _LEFT_OUT}
    if "store" in PROFILES[recording.protocol].setting_paths:  # Such a protocol stores by default.
        fields["store"] = raw(False)
    return replace(request, fields=fields, stream=False)


def without_storing(candidate: Candidate) -> Candidate:
    """A candidate's own `store: true` would replace the request's setting."""
    return (
        replace(candidate, params=candidate.params | {"store": False}) if candidate.params.get("store") else candidate
    )


def why_not_replayed(request: Request) -> str | None:
    """Names what the vendor would run or read on the user's behalf, if the request has any such thing."""
    if (feature := PROFILES[request.endpoint.name].vendor_feature(request)) is None:
        return None
    kind, name = feature
    what = "a tool that the vendor would run" if kind == HOSTED_TOOL else "state that the vendor has stored"
    return f"`{name}` is {what}"


def why_not_asked(candidate: Candidate) -> str | None:
    """As `why_not_replayed`, for what a candidate's `params` add to every request."""
    fields = {name: raw(value) for name, value in candidate.params.items()}
    reasons = (why_not_replayed(Request(endpoint, fields, candidate.key, False, 0)) for endpoint in PROTOCOLS)
    return next(filter(None, reasons), None)


def bounded(request: Request, candidate: Candidate, recorded_tokens: int, room_nano: int) -> BoundedRequest:
    """Leaves the request as it is if its longest possible reply fits in `room_nano`. Otherwise it gets a limit.

    `recorded_tokens` is the length of the recorded reply. The limit is well above it, even if that does not fit.
    """
    profile = PROFILES[request.endpoint.name]
    asked = {name: value for name in (*profile.limit_fields, "thinking") if (value := leniently(request, name))}
    fixed = _limit_in(candidate.params)
    longest = fixed or _limit_in(asked) or _longest_reply(candidate)
    most = _most_cost(candidate, request, longest)
    if fixed or most <= room_nano:
        return BoundedRequest(request, most)
    limit = _LONGEST_LIMIT + 4 * recorded_tokens
    while limit // 2 >= _SHORTEST_LIMIT + 2 * recorded_tokens and _most_cost(candidate, request, limit) > room_nano:
        limit //= 2
    if limit >= longest:
        return BoundedRequest(request, most)
    fields = request.fields | {name: raw(value) for name, value in profile.limited(asked, limit).items()}
    return BoundedRequest(replace(request, fields=fields), _most_cost(candidate, request, limit), is_limited=True)


def _limit_in(settings: Json) -> int | None:
    return max((value for name in _LIMITS if isinstance(value := settings.get(name), int)), default=None)


def _longest_reply(candidate: Candidate) -> int:
    return model_info(candidate.provider, candidate.catalog_name).max_output_tokens or _LONGEST_REPLY


def _most_cost(candidate: Candidate, request: Request, reply_tokens: int) -> int:
    """At two bytes a token, where four are usual, and with all of the prompt written to the cache."""
    prompt = (request.size + len(candidate.instructions or "")) // 2 + _ADDED_TOKENS
    usages = Usage(prompt, reply_tokens), Usage(0, reply_tokens, cache_write_tokens=prompt)
    own = max(map(candidate.price.nanodollars, usages))
    if advisor := candidate.advisor:
        return own + advisor.max_uses * (own + _most_cost(advisor.candidate, request, reply_tokens))
    return own
