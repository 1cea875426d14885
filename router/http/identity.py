"""Which session a request belongs to, and which tags it is billed to."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from ...client.spend_tags import canonical
from ..errors import ApiError

_HEADERS = ("x-session-id", "x-claude-code-session-id", "session-id", "session_id", "thread-id")
_IN_BAGGAGE = re.compile(r"(?:^|,)[ \t]*session\.id[ \t]*=[ \t]*([^,;\s]+)")
MAX_LENGTH = 256
TRIAL_SESSION = re.compile(r"eval-[0-9a-f]{24}")
"""The form of the ids that trials get."""


def session_of(from_path: str | None, headers: Mapping[str, str]) -> str | None:
    """Never guessed from the prompt: two users who ask the same thing are not one session."""
    session = from_path or next(filter(None, map(headers.get, _HEADERS)), None)
    if session is None and "baggage" in headers and (found := _IN_BAGGAGE.search(headers["baggage"])):
        session = unquote(found[1])
    return None if session is None else checked_session(session)


def checked_tags(header: str) -> str:
    try:
        return canonical(header)
    except ValueError as error:
        raise ApiError(400, "invalid_tags", f"X-Rolecast-Tags: {error}") from None


def checked_session(session: str) -> str:
    if not 0 < len(session) <= MAX_LENGTH or not session.isprintable() or session != session.strip():
        message = f"A session id has 1 to {MAX_LENGTH} printable characters, with no space at either end."
        raise ApiError(400, "invalid_session", message, "session")
    return session
