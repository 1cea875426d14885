"""What a search or a recheck found, as its process stores it. `findings.py` decides what follows from that."""

from msgspec import Struct

from ...config.settings import Combo
from .state import Comparison, Measured, SearchFlaw, SetAside, Shift


class VersionComparison(Struct, frozen=True):
    """The champion's score under the earlier version and under the new one, on the same eval items."""

    items: int
    before: float
    after: float
    is_worse: bool


class Findings(Struct, frozen=True):
    """What a search found."""

    best: Combo | None = None
    estimate: Measured | None = None
    """Of `best`, or of the champion where a flaw leaves no best."""
    comparison: Comparison | None = None
    stop_reason: str | None = None
    trials: int = 0
    reused: int = 0
    failed: int = 0
    unmeasured: int = 0
    spent_usd: float = 0.0
    problem: str | None = None
    """What kept the search from measuring all that it wanted. It is then tried again later."""
    contenders: tuple[Combo, ...] = ()
    """The combos that the eval set has not ruled out, the likeliest first."""
    shifts: tuple[Shift, ...] = ()
    """What a recheck found."""
    segments: dict[str, "Findings"] = {}
    """For those that have eval items."""
    flaw: SearchFlaw | None = None
    too_easy: bool = False
    """Every trial scored 1."""
    barred_best: Combo | None = None
    """The combo that would be `best` if it were allowed to serve."""
    barred_estimate: Measured | None = None
    version: VersionComparison | None = None
    """Set by the first search that could measure a new version."""
    set_aside: tuple[SetAside, ...] = ()
    reused_calls: int = 0
    """Calls that were answered with another trial's reply."""
    saved_usd: float = 0.0


class SearchOutcome(Struct, frozen=True):
    """What a search's process stores. It holds only for the terms that it ran under."""

    terms: str
    findings: Findings
