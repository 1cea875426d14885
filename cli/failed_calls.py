"""Tells the user of a command why calls to models fail: each cause once, in place of a log line for each call."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..router.gateway import Gateway
from ..router.telemetry.log import log
from ..store.calls import Call

_WHY = {
    "rate_limited": "the key is over its rate limit",
    "model_gone": "its provider says that it has no such model",
    "account": "its provider refuses the key, or the account has no credit",
    "unsupported": "it cannot serve what they use",
    "bad_output": "its answers are malformed",
    "refused": "its provider refuses them",
    "provider_error": "its provider answers with an error",
    "unreachable": "its provider cannot be reached, or does not answer in time",
    "cut": "its replies break off",
}
"""By a call's cause, or else its outcome. The other outcomes are no fault of a model or its provider."""


@contextmanager
def explaining_failed_calls(gateway: Gateway, say: Callable[[str], None]) -> Iterator[None]:
    said: set[tuple[str, str]] = set()

    def explain(call: Call) -> None:
        why = call.outcome != "ok" and _WHY.get(call.cause or call.outcome)
        if why and (call.model, why) not in said:
            said.add((call.model, why))
            details = ", ".join(filter(None, (f"status {call.status}", call.error_code)))
            say(f"Calls to '{call.model}' fail: {why} ({details}). `rolecast check` tries the model and says more.")

    level = log.level
    gateway.observers.append(explain)
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)
