"""Each check of the soak benchmark fails on the loss that it is there to find."""

from collections import Counter

import pytest
from soak_accounting import StoredSession, Trace
from soak_clients import Answer, Session, Traffic
from soak_cluster import Life
from soak_faults import Fault, Plan
from soak_provider import Bill
from soak_report import Run, Stored, report_on

KILLED_AT, KILLED_PORT, FROZEN = 100, 7, (200, 210)


def answer(model, at):
    return Answer("solver", model, "A", "messages", True, False, at, at + 1)


def bill(tokens, at, port=1):
    return Bill("small", tokens, 20, port, at, at + 0.5)


def trace(of, kind="live"):
    return Trace(kind, of.model, of.input_tokens, of.output_tokens, of.cost_nano, False, of.began)


@pytest.fixture
def run():
    """A run that passes, though a SIGKILL takes two traces and a freeze changes one session's model."""
    sessions = [
        Session("agent", "calm", [answer("small", 10), answer("small", 20)], 0.5, True),
        Session("agent", "frozen", [answer("small", 205), answer("large", 220)]),
    ]
    rows = {
        ("agent", "calm"): StoredSession({"solver": "small"}, 0.5, True),
        ("agent", "frozen"): StoredSession({"solver": "large"}, None, False),
    }
    bills = [bill(1, 10), bill(2, 20), bill(3, KILLED_AT - 1, KILLED_PORT), bill(4, KILLED_AT - 0.1, KILLED_PORT)]
    traces = [trace(bills[0]), trace(bills[1], "shadow")]
    faults = [
        Fault(Plan("SIGKILL", "worker"), KILLED_AT, KILLED_AT + 1, killed_ports={KILLED_PORT}),
        Fault(Plan("freeze", "database"), *FROZEN, FROZEN),
    ]
    warming_up = Life("worker", "A", [*range(300)], [min(100 + second, 150) for second in range(300)])
    stored = Stored(rows, traces, sum(each.cost_nano for each in traces), 1, Counter(), 1)
    return Run(300, Traffic(sessions), faults, bills, 1, [warming_up], stored, 0)


def test_what_the_manual_allows_is_reported_and_passes(run):
    report = report_on(run)
    assert report.failures == []
    for row in ("another model in a freeze | 1 | 1 |", "In flight at a SIGKILL | 1 |", "written at a SIGKILL | 1 |"):
        assert row in "\n".join(report.lines)


def change_row(run, **fields):
    run.stored.sessions["agent", "calm"] = run.stored.sessions["agent", "calm"]._replace(**fields)


def leak(run):
    run.lives[0].memory_mib = [150 + second / 15 for second in range(300)]


@pytest.mark.parametrize(
    ("damage", "failure"),
    [
        (lambda run: change_row(run, score=None), "Lost scores"),
        (lambda run: change_row(run, score=0.6), "Lost scores"),
        (lambda run: change_row(run, is_ended=False), "Lost scores"),
        (lambda run: run.stored.sessions.pop(("agent", "calm")), "Pins that are not stored"),
        (lambda run: run.stored.sessions.pop(("agent", "frozen")), "Pins that are not stored"),
        (lambda run: run.traffic.sessions[0].answers.append(answer("large", 30)), "changed a model"),
        (lambda run: run.traffic.sessions[1].answers.append(answer("small", 230)), "changed a model"),
        (lambda run: run.bills.append(bill(5, KILLED_AT)), "no SIGKILL to explain it"),
        (lambda run: run.bills.append(bill(5, KILLED_AT - 5, KILLED_PORT)), "no SIGKILL to explain it"),
        (lambda run: run.stored.traces.append(run.stored.traces[0]), "match no bill"),
        (lambda run: run.stored.traces.append(trace(run.bills[2])._replace(cost_nano=1)), "match no bill"),
        (lambda run: setattr(run.stored, "spend_nano", 1), "daily totals"),
        (lambda run: run.traffic.given_up.update(["report"]), "failed even when"),
        (lambda run: setattr(run, "trials", 0), "No trial"),
        (lambda run: run.stored.traces.pop(), "No call was replayed"),
        (lambda run: setattr(run, "seconds", 1000), "No worker lived"),
        (leak, "Memory grew"),
    ],
)
def test_a_loss_fails_the_soak(run, damage, failure):
    damage(run)
    assert failure in "\n".join(report_on(run).failures)
