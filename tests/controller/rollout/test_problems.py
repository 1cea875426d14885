"""Live scores that cannot tell combos apart promote nothing, on simulated traffic with a fake clock."""

import pytest
from live_world import DAY_S, Result, World, settings_for

from rolecast.controller.rollout.findings import conclude_search
from rolecast.controller.rollout.live_state import Exclusion, ScoreDelay
from rolecast.controller.rollout.problems import review_scores
from rolecast.controller.rollout.promotion import begin_ab_test
from rolecast.controller.rollout.search_outcome import Findings
from rolecast.controller.rollout.state import Comparison, Measured, SearchRun

DEAR, CHEAP = {"solver": "a"}, {"solver": "b"}
EVAL = {"dataset": "unused", "run": "unused", "budget_usd": 1}
PROVEN = Comparison(200, Measured(0.9, 0.001, 1), Measured(0.9, 0.01, 1), 0.0, -0.03, -0.1, "cheaper")
FLAWED = {
    "floor": lambda random: float(random.random() < 0.02),
    "constant": lambda random: 0.7,
}


def sound(random):
    return 0.8 + 0.1 * random.random()


def world_of(score, failed=False, **agent):
    """Both combos score by `world.score`, and the second costs a tenth."""

    def serve(combo, random):
        return Result(world.score(random), 0.01 if combo == DEAR else 0.001, failed=failed)

    settings = settings_for({"solver": "ab"}, {"a": (10, 10)}, **{"explore": 0.5} | agent)
    world = World(settings, serve, 0, step_every=25)
    world.score = score
    return world


def conclude(world, findings):
    world.state.search, world.state.due = SearchRun(1), []
    world.decide(lambda txn: conclude_search(txn, findings, 1))


@pytest.mark.parametrize("flaw", FLAWED)
def test_exploration_finds_no_challenger_until_the_scores_are_mended(flaw):
    world = world_of(FLAWED[flaw])
    world.run(1000)

    assert [(event.kind, event.detail["flaw"]) for event in world.events] == [("problem", flaw)]
    assert "Check the code that sends the feedback" in world.state.open_problem
    assert "cannot tell combos apart" in world.outlook.summary
    world.score = sound
    assert world.run(300, lambda: world.state.open_problem is None)
    assert len(world.happened("problem_cleared")) == 1


@pytest.mark.parametrize("flaw", FLAWED)
def test_a_running_test_does_not_pass_on_them(flaw):
    world = world_of(FLAWED[flaw])
    world.decide(lambda txn: begin_ab_test(txn, CHEAP, "live", ""))
    world.run(1200)

    assert (world.state.champion, world.state.challenge, world.state.live.problem.flaw) == (DEAR, None, flaw)


@pytest.mark.parametrize("flaw", FLAWED)
def test_a_canary_waits_and_then_passes_on_fresh_sessions(flaw):
    world = world_of(FLAWED[flaw], eval=EVAL)
    conclude(world, Findings(CHEAP, PROVEN.challenger, PROVEN))
    world.run(300)
    assert (world.state.champion, world.state.live.problem.flaw) == (DEAR, flaw)

    world.score = sound
    assert world.run(500, lambda: world.state.champion == CHEAP)
    assert world.happened("promoted")[0].detail["canary"]["score"] > 0.8
    assert world.state.open_problem is None


def test_a_canary_in_which_every_session_of_both_fails_shows_nothing():
    world = world_of(lambda _: None, failed=True, eval=EVAL)
    conclude(world, Findings(CHEAP, PROVEN.challenger, PROVEN))
    world.run(200)
    assert (world.state.champion, world.state.live.problem.flaw) == (DEAR, "failing")

    world.now += 30 * DAY_S
    world.step()
    assert world.state.challenge.stage == "awaiting_approval"


def test_feedback_of_1_for_all_may_promote_a_cheaper_combo_and_is_called_too_easy():
    world = world_of(lambda _: 1.0)

    assert world.run(2000, lambda: world.state.champion == CHEAP)
    assert world.happened("promoted")[0].detail["comparison"]["too_easy"]
    assert not world.happened("problem")


def test_a_live_judge_that_gives_1_to_all_is_a_problem():
    world = world_of(lambda _: 1.0)
    world.run(300)
    world.state.live.score_delay = ScoreDelay("judge", True)
    for sessions in world.traffic._sessions.values():
        sessions[:] = [session._replace(judge=session.feedback) for session in sessions]

    world.decide(lambda txn: review_scores(txn, world.traffic))

    assert "The judge gave 1 to all" in world.state.open_problem


def test_a_combo_that_clearly_scores_where_the_champion_does_not_is_promoted():
    def serve(combo, random):
        return Result(float(combo == CHEAP and random.random() < 0.3))

    world = World(settings_for({"solver": "abcd"}, explore=0.5), serve, 0, step_every=25)

    assert world.run(3000, lambda: world.state.champion == CHEAP)


@pytest.mark.parametrize("flaw", ["floor", "cut_short"])
def test_a_flawed_search_names_no_successor_to_a_retiring_champion(flaw):
    world = world_of(sound, eval=EVAL)
    world.state.live.exclusions = [Exclusion("solver", "a", "retiring")]

    conclude(world, Findings(CHEAP, PROVEN.challenger, PROVEN, problem="It went wrong.", flaw=flaw))

    assert (world.state.challenge, world.state.open_problem) == (None, "It went wrong.")
