"""The contract of Search, which every selector must keep."""

from functools import cache, partial
from itertools import product

import numpy as np
import pytest

from rolecast.bandit import Search
from rolecast.bandit.selectors import SELECTORS

ONE = {"agent": ["a", "b", "c"]}
TWO = {"planner": ["a", "b"], "solver": ["a", "b"]}
NINE = {"planner": ["a", "b", "c"], "solver": ["a", "b", "c"]}


def every_combo(roles):
    return [dict(zip(roles, models, strict=True)) for models in product(*roles.values())]


# Methods that look at only part of a table by design are told to look further, so that the right answer is due.
OPTIONS = {
    "random": {"fraction": 1},
    "threshold-elimination": {"confidence": 2, "initial_items": 20},
    "matrix-ucb": {"fraction": 0.9},
    "llm-proposal": {"propose": every_combo},
}


@pytest.fixture(params=SELECTORS)
def new(request):
    return partial(Search, selector=request.param, selector_options=OPTIONS.get(request.param))


def name(combo):
    return "".join(combo.values())


def finish(search, agent):
    """Run to the end, with `agent(name, item) -> (score, cost, latency)`, and give the cells that were asked."""
    asked = []
    while trials := search.ask():
        for trial in trials:
            asked.append((name(trial.combo), trial.item))
            search.tell(trial.combo, trial.item, *agent(*asked[-1]))
    assert len(set(asked)) == len(asked)
    return asked


@cache
def coin(chance, combo, item):
    return float(np.random.default_rng([item, *combo.encode()]).random() < chance)


def test_one_combo_on_one_item(new):
    search = new({"agent": ["a"]}, ["only"])
    assert (search.best, search.estimates(), search.stop_reason) == (None, [], None)
    assert search.estimate({"agent": "a"}).chance_best == 0
    finish(search, lambda *_: (0.25, 0.5, 2.0))
    (found,) = search.estimates()
    assert (search.best, search.spent_usd, search.stop_reason) == ({"agent": "a"}, 0.5, "exhausted")
    assert (found.score_low, found.score, found.score_high, found.chance_best) == (0.25, 0.25, 0.25, 1)
    assert (found.trials, found.cost_usd, found.latency_s) == (1, 0.5, 2)


@pytest.mark.parametrize("winner", ["aa", "ab", "bb"])
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.system
def test_a_small_eval_set_is_not_left_in_doubt(new, winner, seed):
    search = new(TWO, range(10), {"a": (0.1, 0.1), "b": (5, 25)}, budget_usd=100, seed=seed)
    finish(search, lambda combo, item: (item < (9 if combo == winner else 6), 0.001 + 0.05 * combo.count("b")))
    assert name(search.best) == winner


@pytest.mark.parametrize("score", [0, 0.3, 1])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.system
def test_ties_go_to_the_cheaper(new, score, seed):
    search = new(ONE, range(60), seed=seed)
    finish(search, lambda combo, _: (score, {"a": 0.02, "b": 0.01, "c": 0.03}[combo]))
    assert name(search.best) == "b"


@pytest.mark.parametrize(
    ("goal", "chosen"),
    [
        ({}, "a"),
        ({"cost_weight": 2}, "b"),
        ({"latency_weight": 0.1}, "c"),
        ({"tolerance": 0.01}, "a"),
        ({"tolerance": 0.15}, "b"),
        ({"max_cost_usd": 0.01}, "b"),
        ({"max_latency_s": 2}, "c"),
        ({"cost_weight": 100, "min_score": 0.7}, "b"),
        ({"min_score": 0.95}, None),
        ({"min_score": 0.7, "max_latency_s": 2}, None),
        ({"max_cost_usd": 0.0001}, None),
    ],
)
@pytest.mark.system
def test_objectives_and_constraints(new, goal, chosen):
    agents = {"a": (0.9, 0.1, 9), "b": (0.8, 0.01, 6), "c": (0.5, 0.001, 1)}
    search = new(ONE, range(100), **goal)
    finish(search, lambda combo, _: agents[combo])
    assert search.best == (chosen and {"agent": chosen})
    assert (search.stop_reason == "infeasible") == (chosen is None)
    assert chosen is None or search.estimates()[0].combo == search.best


@pytest.mark.parametrize("prices", [None, {"a": (0, 0), "b": (0, 0), "c": 0}, {"a": (0, 0), "b": (1, 2)}])
@pytest.mark.parametrize("budget", [None, 1])
@pytest.mark.parametrize("paid", [0, 0.001])
@pytest.mark.system
def test_free_models(new, prices, budget, paid):
    search = new(NINE, range(50), prices, budget_usd=budget)
    finish(search, lambda combo, item: (coin(0.9 if combo == "cb" else 0.3, combo, item), paid * combo.count("b")))
    assert name(search.best) == "cb"


def test_free_models_need_no_budget(new):
    search = new(ONE, range(20), dict.fromkeys("abc", (0, 0)), budget_usd=0)
    finish(search, lambda combo, _: (combo == "b", 0))
    assert name(search.best) == "b"


def test_costs_need_not_be_told(new):
    search = new(ONE, range(50))
    finish(search, lambda combo, item: (coin(0.9 if combo == "c" else 0.3, combo, item),))
    assert (name(search.best), search.spent_usd, search.estimates()[0].cost_usd) == ("c", 0, None)


def test_the_first_trial_is_one_cheap_probe_and_then_batches_are_wide(new):
    search = new(NINE, range(50), {"a": (5, 25), "b": (0.1, 0.1), "c": (1, 5)}, batch_size=12)
    (probe,) = search.ask()
    assert probe.reserve_usd is None
    assert name(probe.combo) == "bb" or new.keywords["selector"] in ("hill-climbing", "bayesian")  # Random starts.
    assert (search.ask(), search.stop_reason) == ([], None)
    search.tell(probe.combo, probe.item, 1, 0.001)
    trials = search.ask()
    assert len(trials) >= 12
    assert all(trial.reserve_usd >= 0.001 for trial in trials)


@pytest.mark.parametrize("budget", [0, 0.3, 1, 1.05])
@pytest.mark.parametrize("prices", [None, {"a": (5, 25), "b": (0.1, 0.1), "c": (1, 5)}])
def test_the_budget_holds_with_trials_in_flight(new, budget, prices):
    search = new(NINE, range(50), prices, budget_usd=budget)
    flying = []
    while flying := flying + search.ask() + search.ask():
        assert search.spent_usd + 0.1 * len(flying) <= budget + 1e-12
        trial = flying.pop(0)
        search.tell(trial.combo, trial.item, coin(0.5, name(trial.combo), trial.item), 0.1)
    assert budget - 0.1 - 1e-9 <= search.spent_usd <= budget
    assert search.stop_reason == "budget"


def test_a_model_far_dearer_than_expected_is_run_once(new):
    search = new(ONE, range(50), budget_usd=1)
    asked = finish(search, lambda combo, item: (coin(0.5, combo, item), 0.6 if combo == "c" else 0.001))
    assert [combo for combo, _ in asked].count("c") == 1
    assert search.spent_usd <= 1


@pytest.mark.system
def test_heavy_tailed_costs_seldom_pass_the_budget(new):
    spent = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        search = new(NINE, range(200), budget_usd=1, seed=seed)
        finish(search, lambda *_, rng=rng: (rng.integers(2), rng.lognormal(-5, 1)))
        spent.append(search.spent_usd)
    assert sum(one > 1 for one in spent) <= 1
    assert np.mean(spent) > 0.7


def test_a_raised_budget_lets_it_go_on(new):
    search = new(ONE, range(200), budget_usd=0.1)
    finish(search, lambda combo, item: (coin(0.5, combo, item), 0.01))
    search.budget_usd = 0.3
    finish(search, lambda combo, item: (coin(0.5, combo, item), 0.01))
    assert 0.25 < search.spent_usd <= 0.3


def test_cells_told_unasked_are_free_and_never_asked(new):
    search = new(ONE, range(20))
    for item in range(10):
        search.tell({"agent": "a"}, item, item % 2, 5.0)
    trial, *others = search.ask()
    for _ in range(2):
        search.tell(trial.combo, trial.item, 1, 4.0)
    assert search.spent_usd == 4
    search.tell({"agent": "c"}, 19, None)
    for other in others:
        search.tell(other.combo, other.item, other.item % 2, 5.0)
    asked = finish(search, lambda combo, item: (item % 2, 5.0))
    known = {("c", 19), *(("a", item) for item in range(10)), *((name(t.combo), t.item) for t in [trial, *others])}
    assert asked
    assert known.isdisjoint(asked)


def test_a_later_score_replaces_the_earlier_and_none_erases_nothing(new):
    search = new({"agent": ["a"]}, [0])
    for score in (None, 0.2, 0.6, None):
        search.tell({"agent": "a"}, 0, score, 0.1)
    assert [(one.trials, one.score) for one in search.estimates()] == [(1, 0.6)]


@pytest.mark.parametrize("down", ["a", "c"])
@pytest.mark.parametrize("budget", [None, 10])
@pytest.mark.system
def test_a_model_that_is_down_is_given_up(new, down, budget):
    def agent(combo, item):
        return (None, 0) if down in combo else (coin(0.8 if combo == "bb" else 0.5, combo, item), 0.01)

    search = new(NINE, range(200), budget_usd=budget)
    asked = finish(search, agent)
    assert name(search.best) == "bb"
    assert sum(down in combo for combo, _ in asked) <= 30


def test_when_nothing_can_be_measured_it_says_so(new):
    search = new(NINE, range(200))
    asked = finish(search, lambda *_: (None, 0.01))
    assert (search.best, search.stop_reason) == (None, "unmeasured")
    assert len(asked) <= 60
    assert search.spent_usd == pytest.approx(0.01 * len(asked))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.system
def test_scattered_missing_cells_do_no_harm(new, seed):
    rng = np.random.default_rng(seed)
    search = new(ONE, range(100), seed=seed)
    finish(search, lambda c, i: (None if rng.random() < 0.3 else coin(0.8 if c == "b" else 0.5, c, i), 0.01))
    assert name(search.best) == "b"


def test_an_unmeasured_combo_has_an_estimate_but_is_never_best(new):
    search = new(TWO, range(30))
    for combo, score in (("aa", 0.2), ("ab", 0.5), ("ba", 0.6)):
        for item in range(30):
            search.tell(dict(zip(TWO, combo, strict=True)), item, score, 0.01)
    guess = search.estimate({"planner": "b", "solver": "b"})
    assert name(search.best) == "ba"
    assert guess.trials == 0
    assert guess.score_low < 0.6 < guess.score < guess.score_high
    assert [name(one.combo) for one in search.estimates()] == ["ba", "ab", "aa"]


def test_a_whole_table_told_in_advance_needs_no_trial(new):
    search = new(NINE, range(12))
    for combo, item in product(every_combo(NINE), range(12)):
        search.tell(combo, item, item < (9 if name(combo) == "ca" else 6), 0.01)
    assert (search.ask(), search.stop_reason, search.spent_usd, name(search.best)) == ([], "exhausted", 0, "ca")


def test_a_model_that_goes_down_midway_is_given_up(new):
    calls = []

    def agent(combo, item):
        calls.append(combo)
        return (None if combo == "a" and calls.count("a") > 5 else coin(0.7, "a", item)), 0.01

    finish(new(ONE, range(200)), agent)
    assert calls.count("a") <= 30


@pytest.mark.parametrize(
    ("points", "frontier"),
    [
        ({"a": (0.9, 3, 5), "b": (0.5, 1, 5), "c": (0.5, 2, 5)}, "ba"),
        ({"a": (0.9, 3, 5), "b": (0.5, 1, 5), "c": (0.4, 2, 1)}, "bca"),
        ({"a": (0.9, 3, None), "b": (0.9, 1, None), "c": (0.4, 2, None)}, "b"),
        ({"a": (0.9, None, None), "b": (0.9, None, None), "c": (0.4, None, None)}, "ab"),
        ({}, ""),
    ],
)
def test_the_frontier_is_what_nothing_beats_cheapest_first(points, frontier):
    search = Search(ONE, [0])
    for model, point in points.items():
        search.tell({"agent": model}, 0, *point)
    assert "".join(name(one.combo) for one in search.frontier()) == frontier


def test_the_same_seed_gives_the_same_trials(new):
    runs = [finish(new(TWO, range(30), seed=seed), lambda c, i: (coin(0.5, c, i), 0.01)) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"roles": {}}, "roles is empty"),
        ({"roles": {"agent": []}}, "one or more models"),
        ({"roles": {"agent": "abc"}}, "one or more models"),
        ({"roles": {"agent": ["a", "a"]}}, "twice"),
        ({"items": []}, "at least one"),
        ({"items": [1, 1]}, "twice"),
        ({"items": [{}]}, "hashable"),
        ({"prices": {"a": 3}}, "input, output"),
        ({"prices": {"a": (1, -1)}}, "price of 'a'"),
        ({"budget_usd": -1}, "budget_usd"),
        ({"batch_size": 0}, "batch_size"),
        ({"batch_size": True}, "batch_size"),
        ({"seed": None}, "seed"),
        ({"seed": -1}, "seed"),
        ({"roles": ["a", "b"]}, "roles must map"),
        ({"items": 200}, "collection of ids"),
        ({"items": "cases.jsonl"}, "collection of ids"),
        ({"prices": [(1, 2)]}, "prices must map"),
        ({"selector": "magic"}, "unknown selector 'magic': choose from"),
        ({"selector": "baysian"}, "did you mean 'bayesian'"),
        ({"selector": "threshold"}, "did you mean 'threshold-elimination'"),
        ({"selector_options": {"fraction": 1}}, "no option 'fraction': it takes none"),
        ({"selector_options": ["fraction"]}, "selector_options must map"),
    ],
)
def test_bad_arguments_are_refused(given, message):
    with pytest.raises(ValueError, match=message):
        Search(**{"roles": ONE, "items": [0], **given})


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"score": 1.1}, "score"),
        ({"score": float("nan")}, "score"),
        ({"score": "1"}, "score"),
        ({"cost_usd": -1}, "cost_usd"),
        ({"latency_s": float("inf")}, "latency_s"),
        ({"item": 7}, "unknown item"),
        ({"item": ([],)}, "unknown item"),
        ({"combo": {"agent": ["a"]}}, "one model"),
        ({"combo": {"agent": "z"}}, "not a candidate"),
        ({"combo": {"other": "a"}}, "exactly the roles"),
    ],
)
def test_bad_results_are_refused_and_leave_no_trace(given, message):
    search = Search(ONE, [0])
    with pytest.raises(ValueError, match=message):
        search.tell(**{"combo": {"agent": "a"}, "item": 0, "score": 1, **given})
    assert search.estimates() == []
