"""Decides which models a shadow run rules out, and which it spends on next. No I/O.

Each model is compared with the champion's model in the same role. The champion's model is also compared with itself,
which gives the noise floor. The calls of a session are correlated, so every mean is a mean of sessions.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal, NamedTuple

ShadowVerdict = Literal["unfit", "worse", "contender"]
Basis = Literal["judge", "actions", "none"]

_Z = 2.6
"""Wider than a 95% interval, because a model is looked at after every few calls."""
_PLAINLY_WORSE = {"judge": 0.15, "actions": 0.4}
"""How far below the noise floor a model must be shown to be. Another action is often no worse, so that takes more."""
_PRIOR_VARIANCE = 0.5
"""Counts as one more session, so that a few equal values do not look like certainty."""
_FEWEST_SESSIONS = 8
_FEWEST_REFUSED, _TOLERATED_REFUSALS, _REFUSAL_ALPHA = 3, 0.02, 0.002
_PRECISE_ENOUGH, _SESSIONS_TO_SETTLE = 0.04, 40
"""A short run of ties looks precise, and may yet have missed a model that fails in one session of ten."""
_FLOOR_SESSIONS = 30


class CallComparison(NamedTuple):
    """One model's reply to a recorded request, against the champion's reply."""

    session: str
    preference: float | None = None
    """From -1, if the judge preferred the champion's in both orders, to 1. None without a verdict."""
    same_action: bool | None = None
    """None if neither reply calls a tool."""
    refused: bool = False


class Mean(NamedTuple):
    """A mean of sessions, with its standard error."""

    value: float
    se: float
    sessions: int


class Summary(NamedTuple):
    """What a number of comparisons come to."""

    comparisons: int = 0
    sessions: int = 0
    refused_sessions: int = 0
    preference: Mean | None = None
    agreement: Mean | None = None


@dataclass
class ModelEvidence:
    """All that is known of one model in one role."""

    role: str
    model: str
    comparisons: list[CallComparison] = field(default_factory=list)
    """More may be appended, but none changed."""
    cost_usd: float = 0.0
    """What the role's calls would cost in one session."""
    latency_s: float = 0.0
    _summary: Summary = field(default_factory=Summary, init=False, repr=False, compare=False)

    @property
    def sessions(self) -> int:
        return self.summary.sessions

    @property
    def summary(self) -> Summary:
        """A run asks for every model's before each call, so it is worked out only for new comparisons."""
        if self._summary.comparisons != len(known := self.comparisons):
            self._summary = Summary(
                len(known),
                len({each.session for each in known}),
                len({each.session for each in known if each.refused}),
                mean_by_session((each.session, each.preference) for each in known),
                mean_by_session((each.session, each.same_action) for each in known),
            )
        return self._summary


class Standing(NamedTuple):
    """How a model stands against the champion's model."""

    verdict: ShadowVerdict
    preference: float
    se: float
    basis: Basis
    """What `preference` rests on. With `actions`, it is half the shortfall in equal actions from the noise floor."""

    @property
    def shown_verdict(self) -> ShadowVerdict | Literal["undecided"]:
        """Reports call a contender undecided if nothing could tell it from the champion's model."""
        return "undecided" if (self.verdict, self.basis) == ("contender", "none") else self.verdict


def mean_by_session(values: Iterable[tuple[str, float | None]]) -> Mean | None:
    """Takes pairs of a session and a value. None if there is no value."""
    by_session: dict[str, list[float]] = {}
    for session, value in values:
        if value is not None:
            by_session.setdefault(session, []).append(value)
    if not (means := [fmean(each) for each in by_session.values()]):
        return None
    mean, count = fmean(means), len(means)
    return Mean(mean, math.sqrt(_PRIOR_VARIANCE + sum((each - mean) ** 2 for each in means)) / count, count)


def standing(own: ModelEvidence, floor: ModelEvidence) -> Standing:
    """`floor` is the champion's model against itself. Without evidence, the standard error is the whole scale."""
    if own.model == floor.model:
        return Standing("contender", 0.0, 0.0, "none")
    if preference := own.summary.preference:
        # If the champion loses to its own recorded replies, the replay is at fault and not the model.
        usual = floor.summary.preference
        gap = preference._replace(value=preference.value - min(0.0, usual.value if usual else 0.0))
        found = Standing(_verdict(gap, "judge"), preference.value, preference.se, "judge")
    elif (agreement := own.summary.agreement) and (usual := floor.summary.agreement):
        gap = Mean(agreement.value - usual.value, math.hypot(agreement.se, usual.se), agreement.sessions)
        found = Standing(_verdict(gap, "actions"), min(0.0, gap.value) / 2, gap.se, "actions")
    else:
        found = Standing("contender", 0.0, 1.0, "none")
    return found._replace(verdict="unfit") if _refuses(own, floor) else found


def standings(evidence: Sequence[ModelEvidence], champion: Mapping[str, str]) -> list[Standing]:
    """One for each of `evidence`, which must include the champion's own models."""
    floors = {each.role: each for each in evidence if each.model == champion[each.role]}
    return [standing(each, floors[each.role]) for each in evidence]


def worth_replaying(
    evidence: Sequence[ModelEvidence], champion: Mapping[str, str], call_costs: Mapping[tuple[str, str], float]
) -> list[ModelEvidence]:
    """The models that are still open, with the one whose next call tells most for its price first.

    `call_costs` has the price of one more comparison, by role and model. A model that it lacks has no calls left.
    The n-th comparison takes about 1/n² off a variance, so a model that costs 100 times as much gets a tenth as many.
    """

    def is_open(each: ModelEvidence, found: Standing) -> bool:
        if each.model == champion[each.role] or found.basis == "none":
            return found.verdict == "contender" and each.sessions < _FLOOR_SESSIONS
        return found.verdict == "contender" and (found.se > _PRECISE_ENOUGH or each.sessions < _SESSIONS_TO_SETTLE)

    def price_of_information(each: ModelEvidence) -> tuple[bool, float, int]:
        count = len(each.comparisons)
        return count > 0, call_costs[each.role, each.model] * (count + 1) ** 2, count

    pairs = zip(evidence, standings(evidence, champion), strict=True)
    still_open = [each for each, found in pairs if (each.role, each.model) in call_costs and is_open(each, found)]
    return sorted(still_open, key=price_of_information)


def _verdict(gap: Mean, basis: Basis) -> ShadowVerdict:
    is_worse = gap.sessions >= _FEWEST_SESSIONS and gap.value + _Z * gap.se < -_PLAINLY_WORSE[basis]
    return "worse" if is_worse else "contender"


def _refuses(own: ModelEvidence, floor: ModelEvidence) -> bool:
    """Whether it refuses calls in clearly more sessions than the champion's model does when it is asked again."""
    refused = own.summary.refused_sessions
    tolerated = max(_TOLERATED_REFUSALS, 2 * floor.summary.refused_sessions / max(floor.sessions, 1))
    if refused < _FEWEST_REFUSED or tolerated >= 1:
        return False
    count = own.sessions
    fewer = sum(math.comb(count, k) * tolerated**k * (1 - tolerated) ** (count - k) for k in range(refused))
    return 1 - fewer < _REFUSAL_ALPHA
