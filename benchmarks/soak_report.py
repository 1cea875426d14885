"""Puts a soak's results into Markdown, and says which of them fail it. No I/O."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from soak_accounting import (
    MOST_GROWTH,
    StoredSessions,
    Trace,
    check_pins,
    check_spend,
    errors_by_fault,
    lost_reports,
    trend_of,
)
from soak_clients import Traffic
from soak_cluster import Life
from soak_faults import Fault
from soak_provider import Bill


@dataclass
class Stored:
    """What the database holds once the replicas have stopped."""

    sessions: StoredSessions
    traces: list[Trace]
    spend_nano: int
    """The daily totals, which `rolecast spend` shows."""
    scored_trials: int
    events: Counter[str]
    finished_shadow_runs: int


@dataclass
class Run:
    """All that one soak has observed."""

    seconds: float
    traffic: Traffic
    faults: list[Fault]
    bills: list[Bill]
    trials: int
    lives: list[Life]
    stored: Stored
    tracebacks: int


@dataclass
class Report:
    """The soak has passed if there are no `failures`."""

    lines: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def table(self, head: str, alignment: str, rows: Iterable[Iterable[object]]) -> None:
        cells = (" | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row) for row in rows)
        self.lines += [f"| {head} |", alignment, *(f"| {row} |" for row in cells), ""]

    def fail_if(self, found: object, message: str) -> None:
        if found:
            self.failures.append(
                f"{message}: {len(found)}, such as {found[:3]}" if isinstance(found, list) else message
            )


def report_on(run: Run) -> Report:
    report = Report()
    for section in (_load, _promises, _spend, _errors, _memory):
        section(run, report)
    report.fail_if(run.tracebacks, f"The logs have {run.tracebacks} tracebacks")
    return report


def _load(run: Run, report: Report) -> None:
    sessions, stored = run.traffic.sessions, run.stored
    answers = [answer for session in sessions for answer in session.answers]
    protocols, combos = Counter(each.protocol for each in answers), Counter(map(str, _combos(run)))
    replays = sum(trace.kind == "shadow" and trace.model != "judge" for trace in stored.traces)
    rows = {
        "Live sessions": len(sessions),
        "… that were served by both replicas": sum(len({a.replica for a in each.answers}) > 1 for each in sessions),
        "… that were not on the most common combo": combos.total() - max(combos.values(), default=0),
        "Live calls": len(answers),
        "… in Chat, Messages, Responses": ", ".join(
            f"{protocols[name]:,}" for name in ("completions", "messages", "responses")
        ),
        "… that were streamed": sum(each.is_streamed for each in answers),
        "… that were translated": sum(each.is_translated for each in answers),
        "Trials, and searches that ended": f"{run.trials:,} in {stored.events['search_finished']}",
        "Replays, and shadow runs that ended": f"{replays:,} in {stored.finished_shadow_runs}",
        "Promotions": stored.events["promoted"],
    }
    report.table(f"Load in {run.seconds / 60:g} minutes | Count", "|---|--:|", rows.items())
    report.fail_if(not (run.trials and stored.scored_trials), "No trial was run and scored")
    report.fail_if(not replays, "No call was replayed")
    report.fail_if(len(combos) < 2, "All sessions had one combo, so a lost pin would not have shown")
    report.fail_if(not run.faults, "No fault was carried out")


def _combos(run: Run) -> Iterator[dict[str, str]]:
    for session in run.traffic.sessions:
        if row := run.stored.sessions.get((session.agent, session.id)):
            yield row.combo


def _promises(run: Run, report: Report) -> None:
    sessions, stored = run.traffic.sessions, run.stored.sessions
    pins, lost = check_pins(sessions, stored, run.faults), lost_reports(sessions, stored)
    rows = [
        ("Scores that were acknowledged, and are not stored", len(lost), sum(s.score is not None for s in sessions)),
        ("Pins that are not stored", len(pins.missing), pins.acknowledged - pins.begun_in_freeze),
        ("Pins from a freeze that are not stored", len(pins.missing_from_freeze), pins.begun_in_freeze),
        ("Sessions that changed a model outside a freeze", len(pins.changed), pins.acknowledged),
        ("Sessions that had another model in a freeze", len(pins.changed_in_freeze), pins.called_in_freeze),
    ]
    report.table("Loss | Count | Of", "|---|--:|--:|", rows)
    report.fail_if(lost, "Lost scores")
    report.fail_if(pins.missing + pins.missing_from_freeze, "Pins that are not stored")
    report.fail_if(pins.changed, "Sessions that changed a model")


def _spend(run: Run, report: Report) -> None:
    spend = check_spend(run.bills, run.stored.traces, run.faults)
    traced = sum(trace.cost_nano for trace in run.stored.traces)
    exact, cut_off = sum(bill.cost_nano for bill in spend.exact), [bill for bill, _ in spend.estimated]

    def row(name: str, bills: list[Bill], counted_nano: int) -> tuple[object, ...]:
        return name, len(bills), f"${sum(bill.cost_nano for bill in bills) / 1e9:,.4f}", f"${counted_nano / 1e9:,.4f}"

    rows = [
        row("Traced with the provider's own usage", spend.exact, exact),
        row(
            "Cut off by the gateway, and estimated",
            cut_off,
            sum(t.cost_nano for t in run.stored.traces if t.is_estimated),
        ),
        row("In flight at a SIGKILL", spend.in_flight, 0),
        row("Answered, but not yet written at a SIGKILL", spend.unwritten, 0),
        row("Unexplained", spend.unexplained, sum(trace.cost_nano for trace in spend.unbilled)),
        row("All", run.bills, run.stored.spend_nano),
    ]
    report.table("Calls | Count | The simulated provider's bill | rolecast's count", "|---|--:|--:|--:|", rows)
    report.lines += [f"The oldest trace that a SIGKILL lost had waited for {spend.oldest_unwritten_s:.2f} s.", ""]
    report.fail_if(spend.unexplained, "Billed calls with no trace and no SIGKILL to explain it")
    report.fail_if(spend.unbilled, "Traces that match no bill")
    report.fail_if(traced != run.stored.spend_nano, "The daily totals are not the sum of the traces")


def _errors(run: Run, report: Report) -> None:
    traffic, counts = run.traffic, Counter(str(fault.plan) for fault in run.faults)
    errors = errors_by_fault(traffic.errors, run.faults)
    rows = [(name, count, _listed(errors.get(name))) for name, count in sorted(counts.items())]
    report.table("Fault | Times | Tries that failed", "|---|--:|---|", [*rows, ("None", "", _listed(errors.get(None)))])
    frozen_s = sum(fault.frozen[1] - fault.frozen[0] for fault in run.faults if fault.frozen)
    slowest_s = max((a.ended - a.began for each in traffic.sessions for a in each.answers), default=0)
    report.lines += [
        f"The database was frozen for {frozen_s:.0f} s in all. The slowest call took {slowest_s:.1f} s. Requests that "
        f"failed even when sent again: {_listed(traffic.given_up)}. Feedback for sessions that do not exist got: "
        f"{_listed(traffic.unknown)}.",
        "",
    ]
    report.fail_if(traffic.given_up, "Some requests failed even when they were sent again")
    report.fail_if(traffic.unknown["200"], "Feedback was taken for a session that does not exist")


def _listed(counts: Counter[str] | None) -> str:
    return ", ".join(f"{what} ×{count:,}" for what, count in counts.most_common()) if counts else "none"


def _memory(run: Run, report: Report) -> None:
    trends = [trend_of(life) for life in run.lives if life.times[-1] - life.times[0] >= run.seconds / 2]
    rows = [
        (
            f"{each.life.kind.capitalize()} of {each.life.replica}{', which led' if each.life.has_led else ''}",
            f"{(each.life.times[-1] - each.life.times[0]) / 60:.1f} min",
            ", ".join(f"{mib:.1f}" for mib in each.quarters_mib),
            f"{each.growth:+.1%}",
            f"{each.slope_mib_a_minute:+.2f}",
        )
        for each in trends
    ]
    report.table(
        "Process | Life | Median MiB by quarter | Second to last | MiB a minute", "|---|--:|--:|--:|--:|", rows
    )
    peaks = []
    for kind in ("supervisor", "worker", "search"):
        if each := [max(life.memory_mib) for life in run.lives if life.kind == kind]:
            peaks.append(f"{max(each):.0f} MiB among {len(each)} {kind} processes")
    cores = sum(life.cpu_s for life in run.lives) / run.seconds
    report.lines += [f"The peak was {', '.join(peaks)}. Together they used {cores:.2f} of a core.", ""]
    report.fail_if(not any(each.life.kind == "worker" for each in trends), "No worker lived for half of the run")
    report.fail_if(
        [each.quarters_mib for each in trends if not each.is_level], f"Memory grew by over {MOST_GROWTH:.0%}"
    )
