"""Chooses the combos that live sessions try, and the one that is worth a test."""

from random import Random
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ...bandit.objective import Objective
from ...config.settings import Combo, combo_key, combo_label
from ...store.traffic import WINDOWS
from ..promotion import bar_for, begin_live_test, dismiss
from ..state import Turn, is_exploring
from .evidence import Record, gather, scored_share, with_zeros
from .memory import Lead, Survey
from .traffic import Reader, Traffic

if TYPE_CHECKING:
    from ...bandit.allocation import Arm

_SESSIONS_PER_STEP = 2000
"""Adding up more than this is spread over as many more steps."""
_LEAST_SCORES, _LEAST_SCORES_FOR_A_SAVING = 6, 100
_WORTH_A_TEST, _NOT_ANY_MORE, _NO_COMEBACK, _OVERTAKEN = 0.9, 0.3, 0.01, 0.95
_LEAST_PAIRS_TO_GIVE_UP = 30


def survey(turn: Turn, traffic: Traffic, random: Random) -> None:
    state, live = turn.state, turn.state.live
    records = gather(turn, traffic)
    live.scored_share = scored_share([*records.values()])
    sessions = sum(record.cost_usd.count for record in records.values())
    if sessions:
        live.next_survey_at = turn.now + turn.agent.interval * sessions / _SESSIONS_PER_STEP
    if not is_exploring(state, turn.agent):
        live.survey = None
        return
    evidence = round(sum(record.score.count + record.due_failed + record.due / 4 for record in records.values()))
    # Full windows hold new sessions in the same number.
    if (
        live.survey
        and sessions < WINDOWS["champion"]
        and abs(evidence - live.survey.evidence) <= live.survey.evidence / 50
    ):
        return
    field = _Field(turn, records, random)
    challenge = state.challenge
    leader, own = field.leader(), field.lead(challenge.combo) if challenge else None
    variance = field.posterior.score_variance
    live.survey = Survey(evidence, field.weights(), leader, own, field.prospect(), variance, field.is_out_of_reach)
    if own:
        _reconsider(turn, field, own, leader)
    if state.challenge is None and leader and field.is_worth_a_test(leader):
        why = f"Exploration puts it at {leader.score:.1%}, and its gain at {leader.gain * 100:+.1f} points."
        begin_live_test(turn, leader.combo, "live", why)
        live.survey = replace(live.survey, challenger=leader)


def _reconsider(turn: Turn, field: "_Field", own: Lead, leader: Lead | None) -> None:
    """Ends a test that is not going to pass, or that stands in the way of a far better one."""
    challenge = turn.state.challenge
    if not (challenge and challenge.duel and challenge.stage == "canary"):
        return
    if challenge.purpose == "recall" and "errors" in turn.state.regressions:
        return
    least_pairs = 0 if challenge.purpose == "probation" else _LEAST_PAIRS_TO_GIVE_UP
    hopeless = _NO_COMEBACK if challenge.purpose in ("probation", "recall") else _NOT_ANY_MORE
    outshone = leader and leader.gain - leader.bar > 2 * (own.gain - own.bar) and field.is_worth_a_test(leader)
    if own.chance < hopeless and challenge.duel.gains.moments.count >= least_pairs:
        dismiss(turn, f"its gain now looks like {own.gain * 100:+.1f} points", gain=own.gain)
    elif leader and outshone and field.beats(leader.combo, own.combo):
        dismiss(turn, f"{combo_label(leader.combo)} now looks far better")


class _Field:
    """The combos that may serve, and what is believed of them."""

    def __init__(self, turn: Turn, records: dict[str, Record], random: Random) -> None:
        from ...bandit.allocation import Observed, Posterior, pool_of  # numpy is loaded only where an agent explores.

        agent, state = turn.agent, turn.state
        self._turn = turn
        self._objective = Objective(**agent.objective.terms())
        self._champion = self._arm(state.champion)
        ours = [record for record in records.values() if record.combo == state.champion]
        others = [record for record in records.values() if record.combo != state.champion]
        usual = max(scored_share(ours) or 0.0, scored_share(others) or 0.0)
        is_imputed = Reader(agent, state.live.pace, turn.now).missing_score is not None
        self._observed = {
            self._arm(record.combo): Observed(
                record.score if is_imputed else with_zeros(record, usual), record.cost_usd, record.latency_s
            )
            for record in records.values()
        }
        if agent.eval:
            offered = [self._arm(combo) for combo in state.contenders if agent.offers(combo)]
        else:
            offered = pool_of([*agent.roles.values()], self._observed, random)
        tested = [self._arm(state.challenge.combo)] if state.challenge else []
        pool = [*dict.fromkeys([self._champion, *tested, *filter(self._may_serve, offered)])]
        rates = {key: turn.settings.models[key].price.base for keys in agent.roles.values() for key in keys}
        prices = {key: float(4 * rate.input + rate.output) + 0.01 for key, rate in rates.items()}
        self.posterior: Posterior = Posterior(
            pool, self._observed, lambda arm: sum(map(prices.__getitem__, arm)), self._objective, random
        )
        self._objective = self.posterior.objective

    @property
    def is_out_of_reach(self) -> bool:
        return self._objective.min_score != self._turn.agent.objective.min_score

    def weights(self) -> tuple[tuple[Combo, float], ...]:
        return tuple((self._combo(arm), share) for arm, share in self.posterior.shares(self._champion).items())

    def leader(self) -> Lead | None:
        """The objective's choice among the combos that have been seen at work, unless that is the champion."""
        beliefs = self.posterior.beliefs
        tried = (arm for arm in beliefs if arm in self._observed and self._observed[arm].score.count >= _LEAST_SCORES)
        choice = self._objective.choose({arm: self._figures(arm) for arm in (self._champion, *tried)})
        return None if choice in (None, self._champion) else self.lead(self._combo(choice or ()))

    def lead(self, combo: Combo) -> Lead:
        arm, objective = self._arm(combo), self._objective
        new, old = self._figures(arm), self._figures(self._champion)
        bar = 0.0 if self.is_out_of_reach else bar_for(new[1], old[1], self._turn.agent.margin)
        must_yield = objective.allows(*new) and not objective.allows(*old)
        chance = self.posterior.chance_of_gain(arm, self._champion, bar)
        chance = max(chance, self.posterior.chance_of_breach(self._champion)) if must_yield else chance
        return Lead(combo, *new, objective.utility(*new) - objective.utility(*old), bar, chance)

    def is_worth_a_test(self, lead: Lead) -> bool:
        """Many combos are cheaper and not much worse, so one that only saves has to have led for a while."""
        arm = self._arm(lead.combo)
        only_saves = lead.bar < 0 and self.posterior.chance_of_gain(arm, self._champion, 0.0) < _WORTH_A_TEST
        is_known = self._observed[arm].score.count >= _LEAST_SCORES_FOR_A_SAVING
        return lead.chance >= _WORTH_A_TEST and (is_known or not only_saves)

    def prospect(self) -> Lead | None:
        """The best-looking combo beside the champion, tried or not."""
        others = {arm: self._figures(arm) for arm in self.posterior.beliefs if arm != self._champion}
        choice = self._objective.choose(others)
        return None if choice is None else self.lead(self._combo(choice))

    def beats(self, combo: Combo, other: Combo) -> bool:
        return self.posterior.chance_of_gain(self._arm(combo), self._arm(other), 0.0) >= _OVERTAKEN

    def _figures(self, arm: "Arm") -> tuple[float, float, float]:
        belief = self.posterior.beliefs[arm]
        return belief.score, belief.cost_usd, belief.latency_s

    def _may_serve(self, arm: "Arm") -> bool:
        turn, state, combo = self._turn, self._turn.state, self._combo(arm)
        if not state.live.is_fit(combo):
            return False
        if not state.barred and not state.live.resting:
            return True
        name = turn.settings.arm(turn.name, combo)
        return name not in state.barred and name not in state.live.resting and combo_key(combo) not in state.barred

    def _arm(self, combo: Combo) -> "Arm":
        return tuple(combo[role] for role in self._turn.agent.roles)

    def _combo(self, arm: "Arm") -> Combo:
        return dict(zip(self._turn.agent.roles, arm, strict=True))
