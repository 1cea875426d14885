"""All that the loop remembers about an agent. It is stored after every step, so a restart resumes."""

from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from ..config.schema import Agent
from ..config.settings import Combo, Settings
from ..store.plans import Event, Plan, Share

Phase = Literal["steady", "searching", "canary", "awaiting_approval", "frozen"]
PHASES: tuple[Phase, ...] = ("steady", "searching", "canary", "awaiting_approval", "frozen")
Kind = Literal["quality", "cost", "latency", "errors"]
KINDS: tuple[Kind, ...] = ("quality", "cost", "latency", "errors")

_MOST_FOR_A_CANARY = 0.5
"""Even at `explore: 1`, the champion keeps sessions to be compared with."""


class Measured(Struct, frozen=True):
    """Means per session."""

    score: float
    cost_usd: float
    latency_s: float


class Comparison(Struct, frozen=True):
    """A challenger against the champion, on the same eval items."""

    items: int
    challenger: Measured
    champion: Measured
    gain: float
    lower_bound: float
    bar: float
    """What the lower bound must exceed."""
    verdict: Literal["better", "cheaper", "meets_constraints", "unproven", "behind"]


class Shift(Struct, frozen=True):
    """A mean of the champion's that has changed for the worse."""

    kind: Kind
    before: float
    after: float
    count: int
    """How many sessions or trials `after` is the mean of."""
    since: float
    """When the first of those ran."""


class Findings(Struct, frozen=True):
    """What a search found."""

    best: Combo | None = None
    estimate: Measured | None = None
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


class Outcome(Struct, frozen=True):
    """What a search's process stores. It holds only for the terms that it ran under."""

    terms: str
    findings: Findings


class Seen(Struct, frozen=True):
    """The parts of the config whose change starts a search."""

    roles: dict[str, tuple[str, ...]]
    identities: dict[str, str]
    prices: dict[str, dict[str, Any]]
    version: str
    objective: dict[str, Any]
    eval_set: str | None
    harness: str


class Running(Struct, frozen=True):
    number: int
    attempt: int = 0
    """A search that is taken up again keeps its number, and so its budget and spend."""


class Retry(Struct, frozen=True):
    search: Running
    at: float | None
    """None while it waits for a change to `eval`, such as a larger budget."""


class Challenge(Struct):
    combo: Combo
    arm: str
    stage: Literal["canary", "awaiting_approval"]
    since: float
    comparison: Comparison | None = None


class State(Struct):
    champion: Combo
    former: list[Combo] = []
    """Earlier champions, the latest last."""
    challenge: Challenge | None = None
    frozen: bool = False
    seen: Seen | None = None
    due: list[str] = []
    """Why a search is to start."""
    search: Running | None = None
    searches: int = 0
    retry: Retry | None = None
    problem: str | None = None
    barred: list[str] = []
    """Not to be promoted automatically: the keys of combos that were rolled back, and the arms that were rejected."""
    evicted: dict[str, int] = {}
    sighted: dict[str, float] = {}
    """When each change of tools or of a served model was last announced."""
    recheck_due: bool = False


def is_paused(state: State, agent: Agent) -> bool:
    return state.frozen or agent.hold is not None


def phase_of(state: State, agent: Agent) -> Phase:
    if is_paused(state, agent):
        return "frozen"
    if state.search or (state.due and agent.eval):
        return "searching"
    return state.challenge.stage if state.challenge else "steady"


def plan_of(state: State, agent: Agent, version: int) -> Plan:
    shares: tuple[Share, ...] = ()
    if state.challenge and state.challenge.stage == "canary" and not state.frozen:
        shares = (Share(state.challenge.combo, min(agent.explore, _MOST_FOR_A_CANARY), "canary"),)
    return Plan(state.champion, shares, state.evicted, version)


@dataclass
class Turn:
    """One change to an agent's state, in the making. Decisions edit `state` and say why; they do no I/O."""

    name: str
    settings: Settings
    state: State
    now: float
    version: int = 1
    """The version of the plan that this change leads to."""
    events: list[Event] = field(default_factory=list)

    @property
    def agent(self) -> Agent:
        return self.settings.agents[self.name]

    def note(self, kind: str, message: str, **detail: Any) -> None:
        self.events.append(Event(self.now, kind, {"message": message, **detail}))
