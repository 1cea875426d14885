"""Sends a session's score or end to the gateway."""

import time
from collections.abc import Mapping
from functools import cache
from typing import Any

from .addresses import Address

_FIXES = {
    "invalid_api_key": "Pass `api_key=` to session(), or set ROLECAST_API_KEY.",
    "session_not_found": "Check the id, and that the calls went to this gateway through httpx or httpx2.",
}
_WRONG_ADDRESS = "If the gateway is elsewhere, pass `url=` to session(), or set ROLECAST_URL."
_SHORTEST_PAUSE_S = 0.25
_ANSWER_S = 2.0
"""A report is sent again only if this much of its time is left for the answer."""


class ReportError(Exception):
    """The gateway did not take a report. `status` and `code` are its answer's, where it gave one."""

    def __init__(self, message: str, status: int | None = None, code: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


def report(
    gateway: Address, route: str, keys: Mapping[str, str], body: dict[str, Any], timeout: float, *, retries: bool
) -> None:
    """With `retries`, it is sent again after a 503, within `timeout`.

    That cannot count a score twice: a session holds one score of each name, and a report replaces it.
    """
    deadline = time.monotonic() + timeout
    response = _post(gateway, route, keys, body, timeout)
    while retries and response.status_code == 503:
        pause = _pause_s(response.headers.get("retry-after", "1"))
        if (left := deadline - time.monotonic() - pause) < _ANSWER_S:
            break
        time.sleep(pause)
        response = _post(gateway, route, keys, body, left)
    status = response.status_code
    try:
        answer = response.json()
        if status == 200 and answer["session"] == body["session"]:
            return
        code, message = str(answer["error"]["code"]), answer["error"]["message"]
    except (ValueError, LookupError, TypeError):
        raise ReportError(f"{gateway} answered {status}, and not as rolecast does. {_WRONG_ADDRESS}", status) from None
    raise ReportError(f"{gateway} answered {status}: {message} {_FIXES.get(code, '')}".rstrip(), status, code)


def _post(gateway: Address, route: str, keys: Mapping[str, str], body: dict[str, Any], timeout: float) -> Any:
    import httpx

    try:
        # No redirect is followed: it would take the key and the id along.
        return httpx.post(f"{gateway}/v1/{route}", json=body, headers=keys, timeout=timeout, verify=_trust())
    except httpx.LocalProtocolError:  # Its message would show the key.
        raise ReportError(f"The key cannot be sent in a header. {_FIXES['invalid_api_key']}") from None
    except httpx.HTTPError as error:
        raise ReportError(f"No answer from rolecast at {gateway} ({error!r}). {_WRONG_ADDRESS}") from error


def _pause_s(retry_after: str) -> float:
    """The header is a number of seconds, or from some proxies a date."""
    from email.utils import mktime_tz, parsedate_tz

    if retry_after.isdecimal():
        return max(float(retry_after), _SHORTEST_PAUSE_S)
    return max(mktime_tz(date) - time.time(), _SHORTEST_PAUSE_S) if (date := parsedate_tz(retry_after)) else 1.0


@cache
def _trust() -> Any:
    """Loading the certificates takes longer than a report."""
    import httpx

    return httpx.create_ssl_context()
