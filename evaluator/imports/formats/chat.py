"""Chat messages: a record is a session's transcript, or one request with its `response`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ....config.digests import digest
from ....config.prices import Usage
from ....router.protocols.base import Json
from ....router.protocols.reading import Untranslatable
from ....router.wire import dumps
from ..calls import MAX_BYTES, cache_setting, untranslatable, usage_in
from ..messages import MalformedMessage, chat_messages
from ..spans import Format, LoggedCall, Score, Span, Unusable, fields_of, first, label, moment, parsed

_MESSAGES = ("messages", "conversation", "conversations", "transcript", "trajectory", "traj")
_SESSION = ("session_id", "session", "conversation_id", "thread_id")
_RESPONSE = ("response", "reply", "completion")
_LEAST_MESSAGE_BYTES = 200
"""About what the shortest message takes in memory."""


def _recognises(record: Json) -> bool:
    return any(name in record for name in (*_MESSAGES, "request"))


def _read(record: Json) -> Iterator[Span | Score]:
    with suppress(Untranslatable):  # It is no fault of the line, and is told with the calls that are left out.
        chat_messages(_messages(record))
    known = fields_of(record.get("metadata")) | record
    content = digest(_messages(record), first(record, *_RESPONSE))[:16]
    name, session = label(known, "id"), label(known, *_SESSION)
    span = f"{session}/{name}/{content}"
    started_at = moment(first(known, "timestamp", "created_at", "started_at", "start_time", "created"))
    agent = label(known, "role", "agent", "agent_name")
    yield Span(span, name or content, None, session, None, agent, started_at, True, record)
    for field, value in (known | fields_of(record.get("scores"))).items():
        if isinstance(value, str | int | float) and len(str(value)) < 40 and field not in ("id", *_SESSION):
            yield Score(field, value, span)


def _request(record: Json) -> Json:
    return fields_of(record.get("request")) or record


def _messages(record: Json) -> list[Any]:
    request = _request(record)
    messages = parsed(first(request, *_MESSAGES, "input"))
    if isinstance(messages, str) and "input" in request:
        return [{"role": "user", "content": messages}]
    if not isinstance(messages, list | None):
        raise MalformedMessage("`messages` is not a list")
    return messages or []


def _calls(bodies: list[Json]) -> list[LoggedCall]:
    record = bodies[-1]
    given, request = _messages(record), _request(record)
    settings = {name: value for name, value in request.items() if name not in _MESSAGES}
    if (response := first(record, *_RESPONSE)) or request is not record:
        return [LoggedCall(given, response, settings, record.get("model"), usage_in(record.get("usage")))]
    try:
        messages = chat_messages(given)
    except Untranslatable as error:
        raise untranslatable(error) from None
    settings = cache_setting(given) | settings
    is_aligned = [each["role"] for each in messages] == [fields_of(each).get("role") for each in given]
    calls, is_asked, listed = [], False, _listed_usages(record) if is_aligned else {}
    history_bytes = all_bytes = 0
    for at, message in enumerate(messages):
        history_bytes += max(len(dumps(message)), _LEAST_MESSAGE_BYTES)
        if message["role"] == "assistant" and (is_asked or (at and "tool_calls" in message)):
            if (all_bytes := all_bytes + history_bytes) > MAX_BYTES:
                raise Unusable(f"the transcript's calls, each with its history, take more than {MAX_BYTES // 10**6} MB")
            own = given[at] if is_aligned else {}
            usage = usage_in(own.get("usage")) or listed.get(at)
            speaker = label(own, "name", "agent")
            calls.append(LoggedCall(messages[:at], message, settings, own.get("model"), usage, speaker=speaker))
        is_asked = is_asked or message["role"] in ("user", "tool")  # A greeting before that is no model's.
    return calls


def _listed_usages(record: Json) -> dict[int, Usage | None]:
    """From `calls`, a list of [index of the reply in `messages`, input tokens, output tokens, …]."""
    found = {}
    for row in record["calls"] if isinstance(record.get("calls"), list) else ():
        match row:
            case [int(index), int(prompt), int(output), *_]:
                found.setdefault(index, usage_in({"prompt_tokens": prompt, "completion_tokens": output}))
    return found


CHAT = Format("Chat messages", _recognises, _read, _calls)
