"""What the gateway needs of any route that it serves: an `Endpoint`, its `Request` and its `Reply`. No I/O."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from ...config.settings import Candidate
from ..errors import ApiError
from ..wire import Fields, loads, raw, split_object
from .usage import Metered, UsageFormat

Json = dict[str, Any]
QUERY = "?"
"""The key under which a client's query string is kept among its headers. No header can have this name."""
_MOST_FIELDS = 256
"""The vendors' routes have about 40."""


@dataclass(slots=True, weakref_slot=True)
class Request:
    """A client's request, with its fields still in the client's own bytes."""

    endpoint: "Endpoint"
    fields: Fields
    model: str
    stream: bool
    size: int

    def value(self, name: str) -> Any:
        """A field's value, or None. Raises `ApiError`."""
        try:
            return loads(self.fields[name]) if name in self.fields else None
        except ValueError as error:
            raise ApiError(400, "invalid_json", f"`{name}` is not valid JSON: {error}.", name) from None


class Reply:
    """What a provider's 200 reply, whole or streamed, has shown so far. This base class reads nothing of it."""

    def __init__(self, request: Request) -> None:
        self.metered = Metered(request.endpoint.usage)
        self.model: str | None = None
        self.failed = False
        self.closed = False
        """The stream's last event has come."""
        self.finished = False
        """The answer is complete, though its usage or its last event may still follow."""
        self.silent_error: str | None = None
        """An error that the provider sent in a form that SDKs pass over."""
        self.pieces: list[str] = []
        self._request = request

    @property
    def is_whole(self) -> bool:
        return self.closed

    @property
    def has_cut_tool_call(self) -> bool:
        """Whether the stream closed in the middle of a tool call, which a client would run as it is."""
        return False

    @property
    def text(self) -> str:
        """The reply's text and tool calls."""
        return "".join(self.pieces)

    @staticmethod
    def must_read(events: bytes) -> bool:
        """True if one of the events may end the stream or be kept from the client. Others can be read later."""
        return True

    @staticmethod
    def recognize(message: Json, streamed: bool) -> Literal["body", "event"] | None:
        """What a message from a provider of unknown protocol is, if it is one of this protocol's."""
        return None

    def take_body(self, message: Json) -> None:
        """Takes a reply that is not streamed."""

    def take_event(self, data: bytes) -> bool:
        """Takes an event's data. Whether the client should get the event."""
        return True

    def _note(self, message: Json, *billed: str) -> None:
        """`billed` names the fields beside the usage that bear on the bill."""
        if (model := message.get("model")) and isinstance(model, str):
            self.model = model
        for name in billed:
            if (value := message.get(name)) is not None:
                self.metered.details[name] = value


class Endpoint(ABC):
    """One route of a vendor's API: how its requests are read and sent on, and how its replies and errors look.

    The defaults follow OpenAI's API. `Conversation` is the kind of endpoint that can also be translated and advised.
    """

    name: str
    """The protocol's name, as traces store it."""
    path: str
    """The route below /v1."""
    usage: UsageFormat
    reply: type[Reply] = Reply
    provider_protocol = "openai"
    """The `protocol` that the config gives to a provider which serves this endpoint."""
    path_prefix = ""
    """What stands between a provider's `base_url` and the path."""
    is_billed = True
    """If False, a call is free and no part of a session's work: it has no trace, budget or fallback."""
    method = "POST"
    model_form = '"<agent>/<role>"'
    """How a request names its model, for error messages."""
    keeps_to_its_model = False
    """If True, only the one model can make sense of the call or its answer, so it gets no advisor and no fallback."""
    repeats_settings = False
    """Whether a reply repeats its request's tools and settings."""
    client_header: str | None = None
    """A header that only this protocol's clients send."""
    forwarded_headers: tuple[str, ...] = ()
    """The protocol's own headers, which go on from the client to the provider."""

    def companions(self) -> tuple["Endpoint", ...]:
        """Further endpoints that are served wherever this one is."""
        return ()

    def parse(self, body: bytes) -> Request:
        try:
            request = Request(self, split_object(body), "", False, len(body))
        except ValueError as error:
            raise ApiError(400, "invalid_json", f"The body must be a JSON object: {error}.") from None
        if len(request.fields) > _MOST_FIELDS:
            raise ApiError(400, "invalid_request", f"The body may have at most {_MOST_FIELDS} fields at its top level.")
        model, stream = request.value("model"), request.value("stream")
        if not isinstance(model, str) or not model:
            raise ApiError(400, "invalid_request", f"`model` must be a string: {self.model_form}.", "model")
        if stream is not None and not isinstance(stream, bool):
            raise ApiError(400, "invalid_request", "`stream` must be true or false.", "stream")
        request.model, request.stream = model, bool(stream)
        self.check(request)
        return request

    @abstractmethod
    def check(self, request: Request) -> None:
        """Raises `ApiError` for a request that the gateway cannot serve."""

    def check_candidate(self, candidate: Candidate) -> None:  # noqa: B027
        """Raises `ApiError` if this route cannot reach the model, before the call is traced as that model's failure."""

    def check_query(self, client: Mapping[str, str]) -> None:  # noqa: B027
        """Raises `ApiError` for a query string that the gateway cannot serve."""

    def session_in(self, request: Request) -> str | None:
        """The session that the body names, where a known client puts it there."""
        return None

    def transcript(self, request: Request) -> list[tuple[str, str]]:
        """Who said what in the request."""
        return []

    def is_spoken_by(self, candidate: Candidate) -> bool:
        return candidate.protocol == self.provider_protocol

    def url(self, candidate: Candidate, client: Mapping[str, str]) -> str:
        return f"{candidate.base_url}{self.path_prefix}/{self.path}{self.query(client)}"

    def query(self, client: Mapping[str, str]) -> str:
        """What the provider gets of the client's query string, with its question mark."""
        return ""

    def add_headers(self, headers: dict[str, str], candidate: Candidate) -> None:
        """Adds the provider's key, and whatever else it requires, to the headers that are forwarded."""
        if key := candidate.api_key:
            headers["authorization"] = f"Bearer {key}"

    def body_for(self, request: Request, candidate: Candidate, cache_key: str | None = None) -> bytes:
        """The body that the candidate's provider gets."""
        return msgspec.json.encode(request.fields | {"model": raw(candidate.name)})

    def error_body(self, error: ApiError) -> bytes:
        return error.body

    def error_event(self, error: ApiError) -> bytes:
        """An event that makes the SDKs raise."""
        return b"data: " + self.error_body(error) + b"\n\n"

    def error_message(self, code: str, message: str) -> str:
        """Words an error from another protocol's provider so that this protocol's clients recognize it."""
        return message


def an_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def objects(value: Any) -> list[Json]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def texts(*values: Any) -> list[str]:
    return [value for value in values if value and isinstance(value, str)]


def leniently(request: Request, name: str) -> Any:
    try:
        return request.value(name)
    except ApiError:
        return None


def effective(request: Request, candidate: Candidate, name: str) -> Any:
    """A field's value once the candidate's `params` have replaced the client's."""
    return candidate.params[name] if name in candidate.params else leniently(request, name)
