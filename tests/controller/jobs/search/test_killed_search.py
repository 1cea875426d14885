"""A search whose process dies."""

import signal
import threading
from types import SimpleNamespace

import pytest

from rolecast.controller.jobs.child import ChildProcess
from rolecast.controller.jobs.search.job import SearchJob
from rolecast.store.trials import load_trials
from support.gateway import wait_for


def test_the_event_counts_the_trials_that_were_paid_for(evaluated, team):
    team.delay = 0.05
    gateway = evaluated(eval={"concurrency": 1}).start()
    wait_for(lambda: len(load_trials(gateway.server.database, "research")) >= 2)
    (search,) = gateway._thread._searches
    search._aborts.put(True)
    search.thread.join()
    search.exit_code = -signal.SIGKILL

    message, stored = gateway.event("search_finished")["message"], load_trials(gateway.server.database, "research")
    assert f"It chose no combo. It ran {len(stored)} trials" in message
    assert "process died" in message


@pytest.mark.system
def test_a_search_that_starts_in_an_outage_says_so_in_one_line(tmp_path, capfd):
    settings = SimpleNamespace(database=f"sqlite:///{tmp_path}/unmounted/rolecast.db")
    child = ChildProcess(SearchJob.entry_point, SimpleNamespace(settings=settings, search_id=1))
    wait_for(lambda: child.has_crashed)
    child.close()
    (line,) = capfd.readouterr().err.splitlines()
    assert "the database is unavailable" in line


def test_a_child_is_not_closed_while_another_thread_tells_it_to_finish_up(monkeypatch):
    happened = []

    def send(_message):
        closing.start()
        closing.join(0.1)
        happened.append("sent")

    connection = SimpleNamespace(send=send, close=lambda: happened.append("closed"))
    process = SimpleNamespace(wait=lambda _seconds: 0)
    monkeypatch.setattr("rolecast.controller.jobs.child.spawn", lambda *_, **__: (process, connection))
    child = ChildProcess(SearchJob.entry_point, None)
    closing = threading.Thread(target=child.close)
    child.finish_up()
    closing.join()
    assert happened == ["sent", "closed"]
