"""Holds what the database has against what the clients were told and what the provider billed. No I/O."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import linear_regression, median
from typing import NamedTuple

from soak_clients import Error, Session
from soak_cluster import Life
from soak_faults import Fault
from soak_provider import Bill

RECOVERY_S = 5
"""A freeze counts until this long after its end, while the processes connect again."""
UNWRITTEN_S = 3
"""A SIGKILL may lose the traces of so long before it. That is usually under a second, but a busy machine stalls."""
MOST_GROWTH = 0.05
_SENDING_S = 2
"""How far apart a trace's start and its call's arrival may be."""


class StoredSession(NamedTuple):
    """A session's row."""

    combo: dict[str, str]
    score: float | None
    is_ended: bool


class Trace(NamedTuple):
    """A call's row."""

    kind: str
    model: str
    input_tokens: int | None
    output_tokens: int | None
    cost_nano: int
    is_estimated: bool
    began: float


StoredSessions = Mapping[tuple[str, str], StoredSession]


def in_freeze(began: float, ended: float, faults: Iterable[Fault]) -> bool:
    return any(each.frozen and each.frozen[0] <= ended and began <= each.frozen[1] + RECOVERY_S for each in faults)


@dataclass
class Pins:
    """Sessions, by what became of their pins."""

    acknowledged: int = 0
    begun_in_freeze: int = 0
    called_in_freeze: int = 0
    missing: list[str] = field(default_factory=list)
    missing_from_freeze: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    """Outside a freeze, a call was served by another model than the stored pin's."""
    changed_in_freeze: list[str] = field(default_factory=list)


def check_pins(sessions: Iterable[Session], stored: StoredSessions, faults: Sequence[Fault]) -> Pins:
    pins = Pins()
    for session in filter(lambda session: session.answers, sessions):
        frozen = [in_freeze(answer.began, answer.ended, faults) for answer in session.answers]
        pins.acknowledged += 1
        pins.begun_in_freeze += frozen[0]
        pins.called_in_freeze += any(frozen)
        if (row := stored.get((session.agent, session.id))) is None:
            (pins.missing_from_freeze if frozen[0] else pins.missing).append(session.id)
            continue
        off_pin = [
            is_so for each, is_so in zip(session.answers, frozen, strict=True) if each.model != row.combo[each.role]
        ]
        if off_pin:
            (pins.changed_in_freeze if all(off_pin) else pins.changed).append(session.id)
    return pins


def lost_reports(sessions: Iterable[Session], stored: StoredSessions) -> list[str]:
    """The sessions whose acknowledged score or end is not stored."""

    def is_lost(session: Session) -> bool:
        row = stored.get((session.agent, session.id))
        return row is None or row.score != session.score or row.is_ended != session.is_ended

    return [session.id for session in sessions if session.score is not None and is_lost(session)]


@dataclass
class Spend:
    """The provider's bills, by what became of them, and the traces that have no bill."""

    exact: list[Bill] = field(default_factory=list)
    estimated: list[tuple[Bill, Trace]] = field(default_factory=list)
    """The gateway cut the call off, so it never saw the usage."""
    in_flight: list[Bill] = field(default_factory=list)
    unwritten: list[Bill] = field(default_factory=list)
    oldest_unwritten_s: float = 0.0
    unexplained: list[Bill] = field(default_factory=list)
    unbilled: list[Trace] = field(default_factory=list)
    """Traced with exact usage, though the provider had no such call, or at another cost, or twice."""


def check_spend(bills: Iterable[Bill], traces: Sequence[Trace], faults: Sequence[Fault]) -> Spend:
    spend, untraced = (
        Spend(),
        {(each.model, each.input_tokens, each.output_tokens, each.cost_nano): each for each in bills},
    )
    for trace in traces:
        if trace.cost_nano and not trace.is_estimated:
            if bill := untraced.pop(
                (trace.model, trace.input_tokens or 0, trace.output_tokens or 0, trace.cost_nano), None
            ):
                spend.exact.append(bill)
            else:
                spend.unbilled.append(trace)
    estimates = [trace for trace in traces if trace.is_estimated]
    for bill in untraced.values():
        near = [each for each in estimates if each.model == bill.model and abs(each.began - bill.began) < _SENDING_S]
        if kill := next((fault for fault in faults if _is_lost_to(fault, bill)), None):
            (spend.in_flight if bill.ended > kill.began else spend.unwritten).append(bill)
            spend.oldest_unwritten_s = max(spend.oldest_unwritten_s, kill.began - bill.ended)
        elif near:
            estimates.remove(near[0])
            spend.estimated.append((bill, near[0]))
        else:
            spend.unexplained.append(bill)
    return spend


def _is_lost_to(fault: Fault, bill: Bill) -> bool:
    """Only a call from a process that was killed, and not from one beside it."""
    return bill.port in fault.killed_ports and bill.began - _SENDING_S <= fault.began <= bill.ended + UNWRITTEN_S


def errors_by_fault(errors: Iterable[Error], faults: Sequence[Fault]) -> dict[str | None, Counter[str]]:
    """By the name of the fault that was under way, or None."""
    counts: dict[str | None, Counter[str]] = {}
    for error in errors:
        during = (each for each in faults if each.began <= error.ended and error.began <= each.ended + RECOVERY_S)
        name = next((str(each.plan) for each in during), None)
        counts.setdefault(name, Counter())[f"{error.request}: {error.what}"] += 1
    return counts


class Trend(NamedTuple):
    """A process's memory. The first quarter of its life is its warm-up, and is left out of the growth and the slope."""

    life: Life
    quarters_mib: list[float]
    slope_mib_a_minute: float

    @property
    def growth(self) -> float:
        return self.quarters_mib[3] / self.quarters_mib[1] - 1

    @property
    def is_level(self) -> bool:
        return self.growth <= MOST_GROWTH


def trend_of(life: Life) -> Trend:
    cuts = [len(life.times) * quarter // 4 for quarter in range(5)]
    quarters = [median(life.memory_mib[cuts[quarter] : cuts[quarter + 1]]) for quarter in range(4)]
    return Trend(life, quarters, 60 * linear_regression(life.times[cuts[1] :], life.memory_mib[cuts[1] :]).slope)
