"""Everything that the control loop remembers about an agent. It is stored after every step, so a restart resumes."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, Literal

import msgspec
from msgspec import Struct

from ...bandit.stats.flaws import Flaw
from ...config.schema import Agent
from ...config.settings import Combo, Settings
from ...store.plans import Event
from .live_state import LiveState, PeoplesGain, SequentialTest

Phase = Literal["steady", "searching", "canary", "awaiting_approval", "frozen"]
PHASES: tuple[Phase, ...] = ("steady", "searching", "canary", "awaiting_approval", "frozen")
RegressionKind = Literal["quality", "cost", "latency", "errors", "guardrail"]
KINDS: tuple[RegressionKind, ...] = ("quality", "cost", "latency", "errors")
"""The kinds that every agent has, and of which one regression can be open. Each guardrail has its own."""

NEW_CHAMPION = "new champion"
"""Why a search with segments goes on after a promotion."""

ComparisonVerdict = Literal["better", "cheaper", "meets_constraints", "fewer_errors", "unproven", "behind"]
SearchFlaw = Flaw | Literal["cut_short"]
"""Why a search decides nothing: its scores have a flaw, or faults kept it from finishing its comparison."""
ChallengePurpose = Literal["eval", "live", "recall", "probation"]
"""Why a combo is the challenger: a search proposed it, or exploration did, or it is the previous champion."""


class RolloutState(StrEnum):
    """Where a rollout stands. `machine.py` has the transitions between these."""

    STEADY = auto()
    """There is no challenger."""
    CANARY = auto()
    """The challenger is proven on the eval set or succeeds a retiring model, and a few sessions must show no harm."""
    SEARCH_AB_TEST = auto()
    """The challenger leads on the eval set, and live sessions have to prove it."""
    EXPLORATION_AB_TEST = auto()
    """The challenger leads in exploration, and live sessions have to prove it."""
    RECALL = auto()
    """The champion has regressed, and the previous champion is in an A/B test against it."""
    PROBATION = auto()
    """The champion won on cost, and the previous champion is in an A/B test to come back if it proves better."""
    AWAITING_APPROVAL = auto()
    """The challenger's test is over or cannot run, and an operator has to decide."""


AB_TEST_STATES: dict[ChallengePurpose, RolloutState] = {
    "eval": RolloutState.SEARCH_AB_TEST,
    "live": RolloutState.EXPLORATION_AB_TEST,
    "recall": RolloutState.RECALL,
    "probation": RolloutState.PROBATION,
}


class Measured(Struct, frozen=True):
    """A combo's mean score, cost and latency per session."""

    score: float
    cost_usd: float
    latency_s: float


class GuardrailCheck(Struct, frozen=True):
    """How a challenger does on one guardrail."""

    name: str
    drop: float | None
    """The champion's mean less the challenger's. None while there are no scores to compare."""
    bound: float
    """The most that the drop could be."""
    max_drop: float
    passed: bool
    broken: bool = False
    """The drop is shown to exceed `max_drop`. A guardrail that is neither passed nor broken is unproven."""
    count: int = 0
    """The eval items, or the challenger's live sessions, that have this score."""
    challenger: float | None = None
    champion: float | None = None


class SetAside(Struct, frozen=True):
    """A combo that the eval set showed to break a guardrail."""

    combo: Combo
    guardrail: GuardrailCheck


class Comparison(Struct, frozen=True):
    """A challenger against the champion, on the same eval items or in live sessions side by side."""

    items: int
    """Or, in live traffic, the scored sessions of the smaller side. Each is compared with all of its own time."""
    challenger: Measured
    champion: Measured
    gain: float
    lower_bound: float
    bar: float
    """What the lower bound must exceed."""
    verdict: ComparisonVerdict
    live: bool = False
    too_easy: bool = False
    """Every score of both is 1, so a loss could not have shown."""
    missing: int = 0
    """Eval items that it should have had, and that faults left without a score on one side or both."""
    score_lower_bound: float | None = None
    """The bound on the gain in score alone. Under weights, `gain` and `lower_bound` count cost and latency too."""
    guardrails: tuple[GuardrailCheck, ...] = ()
    judge_slope: float | None = None
    """If the scores are the judge's: how much of a real loss it is taken to show. `bar` is `margin` times this."""
    judge_alone: bool = False
    """The scores are the judge's, and neither labels nor feedback are enough to confirm them."""
    by_labels: PeoplesGain | None = None
    """The gain in score, corrected by the labels on a random sample of sessions."""
    by_feedback: PeoplesGain | None = None


class Shift(Struct, frozen=True):
    """A mean of the champion's that has changed for the worse."""

    kind: RegressionKind
    before: float
    after: float
    count: int
    """How many sessions or trials `after` is the mean of."""
    since: float
    """When the first of those ran."""
    guardrail: str | None = None
    """Its name, if the kind is `guardrail`."""


class Regression(Struct, frozen=True):
    """An open alarm about one of the champion's means."""

    at: float
    source: Literal["live", "eval"]
    before: float
    after: float
    seen_until: float
    """Only sessions that began later can show a recovery."""
    series: str = ""
    """For a guardrail, the key of the scores that dropped. Only those can show a recovery."""
    version: str | None = None
    """The agent's `version`, if the alarm is that it scores below the earlier one."""


class EarlierVersion(Struct, frozen=True):
    """The last `version` that did not regress, and the arm that served under it."""

    version: str
    arm: str


class SeenConfig(Struct, frozen=True):
    """The parts of the config whose change starts a search."""

    roles: dict[str, tuple[str, ...]]
    identities: dict[str, str]
    prices: dict[str, dict[str, Any]]
    version: str
    objective: dict[str, Any]
    eval_set: str | None
    harness: str
    rubric: str
    rules: tuple[str, ...] = ()
    guardrail_rubrics: str = ""
    """A digest of the guardrails' rubrics and the model that judges by them. It is empty if there are none."""


class SearchRun(Struct, frozen=True):
    """Identifies a search or a recheck that has started."""

    number: int
    attempt: int = 0
    """A search that is taken up again keeps its number, and so its budget and spend."""
    is_recheck: bool = False


class Retry(Struct, frozen=True):
    """A search that is to be taken up again."""

    search: SearchRun
    at: float | None
    """None while it waits for a change to `eval`, such as a larger budget."""
    reason: str = "retry"


class GoneModel(Struct, frozen=True):
    """A model that its provider says it no longer has."""

    since: float
    scope: str
    """A digest of the model's name, addresses and key variables. The finding ends when one of them changes."""


class Challenge(Struct):
    """A combo that may take the champion's place, with the evidence for it."""

    combo: Combo
    arm: str
    stage: Literal["canary", "awaiting_approval"]
    """The stored and public word, in which every kind of test is a "canary". Decisions read `State.rollout`."""
    since: float
    comparison: Comparison | None = None
    purpose: ChallengePurpose = "eval"
    ab_test: SequentialTest | None = msgspec.field(default=None, name="duel")
    """Its A/B test, running or finished. A challenger that the eval set has proven needs none."""


class State(Struct):
    """The stored state of an agent, or of one of its segments. Only `machine.py` writes `champion` and `challenge`."""

    # The rollout.
    champion: Combo
    former: list[Combo] = []
    """Earlier champions, the latest last."""
    first_champion: Combo | None = None
    """What was in service when the agent first ran, whatever the config has said since."""
    challenge: Challenge | None = None
    frozen: bool = False
    barred: list[str] = []
    """Not to be promoted automatically: the keys of combos that were rolled back, and the arms that were rejected."""
    rejected: dict[str, Combo] = {}
    """The combo of each arm that was rejected, since an arm is only a digest."""
    evicted: dict[str, int] = {}
    """By a combo's key, the plan's version before which its sessions lose their pins."""

    # Searches and rechecks.
    due: list[str] = []
    """Why a search is to start."""
    search: SearchRun | None = None
    searches: int = 0
    retry: Retry | None = None
    problem: str | None = None
    flaw: SearchFlaw | None = None
    """Why the last search decided nothing."""
    recheck_due: bool = False
    searched_at: float | None = None
    rechecked_at: float | None = None
    capped_until: float = 0.0
    """The end of a month whose eval budget is spent."""
    contenders: tuple[Combo, ...] = ()
    set_aside: tuple[SetAside, ...] = ()

    # Changes in the config, in the providers and in live traffic.
    seen: SeenConfig | None = None
    announced_at: dict[str, float] = msgspec.field(default_factory=dict, name="sighted")
    """When each change of tools or of a served model, and each spent budget, was last announced."""
    stale: dict[str, float] = {}
    """By model: what was measured with it before this time is no longer evidence."""
    regressions: dict[RegressionKind, Regression] = {}
    guardrail_regressions: dict[str, Regression] = {}
    """By the guardrail's name. These are not in `regressions`."""
    earlier_version: EarlierVersion | None = None
    version_check_due: bool = False
    """The agent's version has yet to be compared with `earlier_version`."""
    live: LiveState = msgspec.field(default_factory=LiveState)

    # Models that cannot serve. `live.exclusions` follows from these and from the catalog's end dates.
    gone: dict[str, GoneModel] = {}
    unable: dict[str, dict[str, str]] = {}
    """By role and model: why the model cannot serve what the role's calls use."""
    is_profiled: bool = False
    """Whether enough sessions have run to show what the agent's calls use."""
    successor_sought: str = ""
    """A digest of the terms under which a search was last asked to find the champion's successor."""

    # Segments.
    segments: dict[str, "SegmentState"] = {}
    segment_search: SearchRun | None = None
    """The last search, if it had items of segments."""

    @property
    def rollout(self) -> RolloutState:
        """The machine's state. It is stored as the challenge's stage, purpose and test, and only this reads them so."""
        if self.challenge is None:
            return RolloutState.STEADY
        if self.challenge.stage == "awaiting_approval":
            return RolloutState.AWAITING_APPROVAL
        return AB_TEST_STATES[self.challenge.purpose] if self.challenge.ab_test else RolloutState.CANARY

    @property
    def challenger(self) -> Challenge | None:
        """The challenge that an operator sees and may approve. A probation is none until it has passed."""
        return None if self.rollout is RolloutState.PROBATION else self.challenge

    @property
    def under_test(self) -> Challenge | None:
        """The challenge that gets live sessions now, in a canary or an A/B test."""
        return None if self.rollout is RolloutState.AWAITING_APPROVAL else self.challenge

    @property
    def running_ab_test(self) -> SequentialTest | None:
        return self.under_test.ab_test if self.under_test else None

    @property
    def regressed(self) -> list[RegressionKind]:
        """The kinds of regression that are open, a guardrail's included."""
        kinds: list[RegressionKind] = [kind for kind in KINDS if kind in self.regressions]
        return [*kinds, "guardrail"] if self.guardrail_regressions else kinds

    @property
    def version_regression(self) -> Regression | None:
        """The open `quality` regression, if a new version of the agent raised it."""
        alarm = self.regressions.get("quality")
        return alarm if alarm and alarm.version is not None else None

    def broken_by(self, combo: Combo) -> GuardrailCheck | None:
        """Gives the guardrail for which the combo is set aside, if it is."""
        return next((each.guardrail for each in self.set_aside if each.combo == combo), None)

    @property
    def needs_successor(self) -> bool:
        """Whether a model of the champion retires soon, so that a combo without it need not be better to take over."""
        return self.live.exclusion_of(self.champion, "retiring") is not None

    @property
    def open_problem(self) -> str | None:
        """All that is wrong with the last search and with the live scores, for the agent and then for its segments."""
        own = [text for text in (self.problem, self.live.problem and self.live.problem.message) if text]
        for name, segment in self.segments.items():
            if text := segment.state.open_problem:
                own.append(f"In the segment {name}: {text}")
        return "\n".join(own) or None

    @property
    def has_flawed_scores(self) -> bool:
        """Whether the eval set's scores or the live ones are known not to tell combos apart."""
        return self.flaw not in (None, "cut_short") or self.live.problem is not None

    @property
    def is_searching(self) -> bool:
        return self.search is not None and not self.search.is_recheck

    @property
    def with_segments(self) -> list["State"]:
        """This state, and then each segment's."""
        return [self, *(segment.state for segment in self.segments.values())]


class SegmentState(Struct):
    """A segment's own state, on which the same decisions run as on the agent's."""

    state: State
    is_own: bool = False
    """Whether it has a champion of its own. If not, it follows the agent's."""
    joined: int | None = 0
    """The plan's version since which its sessions take part in the agent's tests. None while they do not."""


def is_paused(state: State, agent: Agent) -> bool:
    return state.frozen or agent.hold is not None


def is_exploring(state: State, agent: Agent) -> bool:
    """Whether live sessions try other combos. An agent with an eval set waits for its first live score."""
    return (
        bool(agent.explore)
        and not state.live.lacks_scores
        and (agent.eval is None or state.live.score_delay.has_scores)
    )


def phase_of(state: State, agent: Agent) -> Phase:
    """Gives the public summary of the rollout, the search and the freeze."""
    if is_paused(state, agent):
        return "frozen"
    goes_on = (
        state.retry is not None and state.retry.reason == NEW_CHAMPION and state.rollout is not RolloutState.CANARY
    )
    if state.is_searching or ((state.due or goes_on) and agent.eval):
        return "searching"
    return state.challenger.stage if state.challenger else "steady"


@dataclass
class Transaction:
    """One change to an agent's state, in the making. Decisions edit `state` and say why; they do no I/O."""

    name: str
    settings: Settings
    state: State
    now: float
    version: int = 1
    """The version of the plan that this change leads to."""
    events: list[Event] = field(default_factory=list)
    segment: str | None = None
    """The segment whose state this is."""

    @property
    def agent(self) -> Agent:
        return self.settings.agents[self.name]

    def note(self, kind: str, message: str, /, **detail: Any) -> None:
        if self.segment:
            message, detail = f"In the segment {self.segment}: {message}", detail | {"segment": self.segment}
        self.events.append(Event(self.now, kind, {"message": message, **msgspec.to_builtins(detail)}))
