"""Who may use the gateway. No I/O beyond the environment."""

import hashlib
import hmac
import ipaddress
import secrets
from collections.abc import Mapping
from urllib.parse import urlsplit

from ..config.settings import Settings, keys_in
from ..store.pins import Pin
from .refusal import Refusal

_TRIAL_PREFIX = "rc-trial-"


def new_trial_key() -> str:
    return _TRIAL_PREFIX + secrets.token_urlsafe(24)


def key_hash(key: str) -> str:
    return hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()


def opens(trial_key: str, pin: Pin | None) -> bool:
    return pin is not None and not pin.ended and hmac.compare_digest(key_hash(trial_key), pin.key_hash or "")


def wrong_trial_key() -> Refusal:
    return Refusal(401, "invalid_api_key", "An eval trial's key is good only for its own agent and session.")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Access:
    def __init__(self, settings: Settings) -> None:
        self._client = [key_hash(key) for key in keys_in(settings.auth.client_keys_env)]
        self._admin = [key_hash(key) for key in keys_in(settings.auth.admin_keys_env)]
        self._public_host = urlsplit(settings.public_url or "").hostname

    def check_client(self, headers: Mapping[str, str]) -> str | None:
        """Raises `Refusal`, or returns a trial's key, which the caller must check against the session."""
        offered = _offered(headers)
        if trial_key := next((key for key in offered if key.startswith(_TRIAL_PREFIX)), None):
            return trial_key
        self._check(self._client, offered, headers, "client")
        return None

    def check_admin(self, headers: Mapping[str, str]) -> None:
        if self._client and not self._admin:
            raise Refusal(403, "forbidden", "The admin API is closed. Set auth.admin_keys_env to open it.")
        self._check(self._admin, _offered(headers), headers, "admin")

    def _check(self, hashes: list[str], offered: list[str], headers: Mapping[str, str], kind: str) -> None:
        if not hashes:
            self._check_local(headers)
        elif not any(hmac.compare_digest(key_hash(key), known) for key in offered for known in hashes):
            raise Refusal(401, "invalid_api_key", f"Send one of rolecast's {kind} keys as 'Authorization: Bearer KEY'.")

    def _check_local(self, headers: Mapping[str, str]) -> None:
        """With no keys, a web page must not get in through the user's browser, directly or by DNS rebinding."""
        host = headers.get("host", "localhost").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        origin = headers.get("origin")
        foreign = origin is not None and origin.lower().partition("://")[2] != host
        if foreign or not (name in ("127.0.0.1", self._public_host) or is_loopback(name)):
            message = "With no keys, rolecast answers only programs on its own machine. Set `auth` in its config."
            raise Refusal(403, "forbidden", message)


def _offered(headers: Mapping[str, str]) -> list[str]:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    keys = (token.strip() if scheme.lower() == "bearer" else "", headers.get("x-api-key", "").strip())
    return [key for key in keys if key]
