"""The live half of one step of the loop."""

from random import Random

from ...config.prices import Usage, dollars
from ...store.spend import DAY_S
from ..guard import review_canary
from ..promotion import begin_live_test
from ..state import Turn, is_exploring, is_paused
from .canary import canary_of
from .duel import review_duel
from .exploration import survey
from .pace import take_pace
from .traffic import Traffic
from .watch import follow_champion, watch_champion


def observe(turn: Turn, traffic: Traffic) -> None:
    """Goes on while the agent is frozen: a regression is still worth knowing of."""
    live = turn.state.live
    follow_champion(turn)
    if live.repricing:
        traffic.reprice(live.repricing, lambda *call: _nanodollars(turn, *call))
        live.repricing = []
    if turn.now >= live.next_survey_at:
        take_pace(turn, traffic)
    watch_champion(turn, traffic)


def learn(turn: Turn, traffic: Traffic, random: Random) -> None:
    state, live = turn.state, turn.state.live
    if is_paused(state, turn.agent):
        return
    follow_champion(turn)
    _check_budget(turn, traffic)
    _test_the_unproven(turn)
    if (challenge := state.challenge) and challenge.stage == "canary":
        if challenge.duel:
            review_duel(turn, traffic)
        else:
            review_canary(turn, canary_of(turn, challenge, traffic))
        follow_champion(turn)
    if rested := [arm for arm, until in live.resting.items() if until <= turn.now]:
        live.resting = {arm: until for arm, until in live.resting.items() if arm not in rested}
        live.survey_again()
    if turn.now >= live.next_survey_at:
        survey(turn, traffic, random)


def _test_the_unproven(turn: Turn) -> None:
    """One that waits for a person only because there were no live scores need not, once there are."""
    challenge, agent = turn.state.challenge, turn.agent
    if not challenge or challenge.stage != "awaiting_approval" or agent.promotion != "auto" or not agent.eval:
        return
    found = challenge.comparison
    if (found is None or (found.verdict == "unproven" and not found.live)) and is_exploring(turn.state, agent):
        begin_live_test(turn, challenge.combo, "eval", "There are live scores now.", found)


def _nanodollars(turn: Turn, model: str, candidate: str, usage: Usage) -> int | None:
    today = turn.settings.models.get(model)
    return turn.settings.nanodollars(model, usage) if today and today.identity == candidate else None


def _check_budget(turn: Turn, traffic: Traffic) -> None:
    live, cap, midnight = turn.state.live, turn.agent.explore_budget_usd, turn.now // DAY_S * DAY_S
    spent = 0.0 if cap is None else traffic.spent_usd("explore", midnight) + traffic.spent_usd("canary", midnight)
    was, live.over_budget = live.over_budget, cap is not None and spent >= cap
    if live.over_budget and not was:
        message = (
            f"Sessions off the champion have cost {dollars(spent)} today, and `explore_budget_usd` is ${cap:g}. "
            "All new sessions get the champion until midnight UTC."
        )
        turn.note("budget_exhausted", message, budget="explore", spent_usd=spent)
