"""What the client does when the gateway answers a report with 503."""

from email.utils import formatdate
from types import SimpleNamespace

import httpx
import pytest

from rolecast.client import ReportError, reports, session
from rolecast.router.http import client_api
from rolecast.store.errors import Unavailable
from support.gateway import HELLO


@pytest.fixture
def pauses(monkeypatch):
    """The client's time passes only while it sleeps."""
    slept = []
    now = SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept), time=lambda: sum(slept))
    monkeypatch.setattr(reports, "time", now)
    return slept


def fail_after_storing(monkeypatch, times):
    """As when the answer to a commit is lost."""
    store, left = client_api.report, [times]

    def report(*arguments, **fields):
        store(*arguments, **fields)
        left[0] -= 1
        if left[0] >= 0:
            raise Unavailable("no answer")

    monkeypatch.setattr(client_api, "report", report)


def served(gateway, **options):
    with session("research", url=gateway.url, api_key="sk-client", **options) as s:
        body, key = {"model": "research/solver", "messages": HELLO}, {"authorization": "Bearer sk-client"}
        httpx.post(f"{gateway.url}/v1/chat/completions", json=body, headers=key).raise_for_status()
    return s


def scored(gateway):
    return sum(combo["scored"] for combo in gateway.status()["combos"])


def test_a_score_is_sent_again_and_counts_once(gateway, monkeypatch, pauses):
    s, before = served(gateway), scored(gateway)
    fail_after_storing(monkeypatch, times=2)
    s.score(0.75)
    assert (pauses, gateway.session(s.id)["score"], scored(gateway) - before) == ([1, 1], 0.75, 1)


def test_a_long_outage_raises_within_ten_seconds_and_an_end_is_not_sent_again(gateway, monkeypatch, pauses, caplog):
    fail_after_storing(monkeypatch, times=100)
    s = served(gateway)
    assert (pauses, "was not ended" in caplog.text) == ([], True)
    with pytest.raises(ReportError) as raised:
        s.score(1)
    assert (raised.value.status, raised.value.code, pauses) == (503, "database_unavailable", [1] * 8)


@pytest.mark.parametrize(
    ("retry_after", "expected"),
    [("3", [3, 3]), ("60", []), ("soon", [1] * 8), ("0", [0.25] * 32), (formatdate(8, usegmt=True), [8])],
)
def test_retry_after_is_honoured(monkeypatch, pauses, retry_after, expected):
    monkeypatch.setattr(httpx, "post", lambda *_, **__: httpx.Response(503, headers={"retry-after": retry_after}))
    with pytest.raises(ReportError, match="503"):
        session("research").score(1)
    assert pauses == expected
