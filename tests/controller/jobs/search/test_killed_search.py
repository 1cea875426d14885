"""A search whose process is killed."""

import signal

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
