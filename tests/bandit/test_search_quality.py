"""What the default selector and the models behind it promise, on simulated agents."""

import itertools

import numpy as np
import pytest
from selection_synthetic import five_roles
from selection_variants import two_tied

from rolecast.bandit import Search, Trial
from rolecast.bandit.models.noise import pooled
from rolecast.bandit.search import beliefs
from rolecast.bandit.search.information import expected_gain
from rolecast.bandit.search.min_trials import MIN_TRIALS, ROUND


def roles_of(shape):
    return {f"role{role}": [str(model) for model in range(count)] for role, count in enumerate(shape)}


def position(combo):
    return tuple(int(model) for model in combo.values())


def table(means, items, seed):
    """0/1 scores by combo and item, with each combo's mean as given and items of differing ease."""
    rng = np.random.default_rng(seed)
    ease = rng.normal(size=items) + rng.normal(size=(*means.shape, items))
    return (ease.argsort().argsort() >= np.round((1 - means[..., None]) * items)).astype(float)


def run(scores, seed=0, warm=(), costs=None, **goal):
    search = Search(roles_of(scores.shape[:-1]), range(scores.shape[-1]), seed=seed, **goal)

    def tell(trial):
        at = position(trial.combo)
        search.tell(trial.combo, trial.item, scores[at][trial.item], 0.01 if costs is None else costs[at])

    for trial in warm:
        tell(trial)
    asked = []
    while trials := search.ask():
        asked += trials
        for trial in trials:
            tell(trial)
    return search, asked


@pytest.mark.system
def test_it_finds_a_pair_that_is_good_only_together():
    found, counts = 0, []
    for seed in range(10):
        means = np.full((9, 9), 0.55)
        means[seed % 9, 4] = 0.70
        search, asked = run(table(means, 200, seed), seed)
        found += position(search.best) == (seed % 9, 4)
        counts.append(len(asked))
    assert found >= 9
    assert np.median(counts) < 81 * 200 / 4


@pytest.mark.system
def test_intervals_hold_the_true_mean_and_are_not_idly_wide():
    inside, widths = [], []
    for seed in range(20):
        scores = table(np.random.default_rng(seed).uniform(0.3, 0.8, (3, 3)), 100, seed)
        for one in run(scores, seed)[0].estimates():
            inside.append(one.score_low - 1e-9 <= scores[position(one.combo)].mean() <= one.score_high + 1e-9)
            widths.append(one.score_high - one.score_low)
    # 95% less three standard errors.
    assert np.mean(inside) >= 0.90
    assert np.median(widths) < 0.45


def test_chances_favour_the_best_and_add_up():
    search, _ = run(table(np.array([0.4, 0.8, 0.5]), 100, 0))
    chances = [one.chance_best for one in search.estimates()]
    assert sum(chances) == pytest.approx(1)
    assert chances[0] > 0.9


def test_a_finished_search_starts_again_for_free():
    scores = table(np.linspace(0.4, 0.7, 9).reshape(3, 3), 100, 0)
    cold, asked = run(scores)
    warm, more = run(scores, seed=1, warm=asked)
    assert (more, warm.spent_usd, warm.best, warm.stop_reason) == ([], 0, cold.best, "settled")


def test_a_new_model_is_weighed_without_running_the_rest_again():
    scores = table(np.array([0.4, 0.5, 0.7, 0.55, 0.6, 0.9]), 200, 0)
    _, asked = run(scores[:-1])
    warm, more = run(scores, seed=1, warm=asked)
    assert position(warm.best) == (5,)
    assert len(more) < len(asked) / 2


def test_a_price_cut_changes_the_choice_with_no_new_trial():
    scores = table(np.array([0.6, 0.9]), 100, 0)
    before, asked = run(scores, costs=np.array([0.01, 0.1]), cost_weight=5)
    after, more = run(scores, warm=asked, costs=np.array([0.01, 0.002]), cost_weight=5)
    assert (position(before.best), position(after.best), more) == ((0,), (1,), [])


def test_a_model_that_its_list_price_rules_out_is_never_run():
    prices = {"0": (1, 1), "1": (1, 1), "2": (1000, 1000)}
    _, asked = run(table(np.full(3, 0.6), 100, 0), costs=np.array([0.01, 0.01, 10]), prices=prices, cost_weight=5)
    assert {position(trial.combo) for trial in asked} == {(0,), (1,)}


def test_nearly_free_trials_are_not_run_for_nothing():
    _, asked = run(table(np.array([0.2, 0.8]), 5000, 0), costs=np.array([1e-9, 0.01]))
    assert len(asked) < 200


def test_a_hundred_thousand_combos():
    rng = np.random.default_rng(0)
    means = 0.5 + sum(rng.normal(0, 0.04, 10)[axis] for axis in np.ix_(*[range(10)] * 5))
    search = Search(roles_of(means.shape), range(100))
    count = 0
    while trials := search.ask():
        count += len(trials)
        for trial in trials:
            score = np.clip(means[position(trial.combo)] + rng.normal(0, 0.05), 0, 1)
            search.tell(trial.combo, trial.item, score, 0.01)
    assert means[position(search.best)] >= means.max() - 0.01
    assert count <= 5000


def test_more_measured_combos_than_the_models_hold(monkeypatch):
    monkeypatch.setattr(beliefs, "MOST_ARMS", 10)
    roles = roles_of((5, 5))
    search = Search(roles, range(3))
    for models, item in itertools.product(itertools.product(*roles.values()), range(3)):
        search.tell(dict(zip(roles, models, strict=True)), item, sum(map(int, models)) / 8, 0.01)
    assert (position(search.best), len(search.estimates()), search.ask()) == ((4, 4), 10, [])


def test_pooling_agrees_with_least_squares_over_all_cells():
    rng = np.random.default_rng(0)
    seen = rng.random((30, 4)) < 0.6
    scores = rng.random(seen.shape) * seen
    covariance = 0.1 + 0.05 * np.eye(4)
    item, arm = seen.nonzero()
    weights = np.linalg.inv(covariance[np.ix_(arm, arm)] * (item[:, None] == item))
    design = np.eye(4)[arm]
    error = np.linalg.inv(design.T @ weights @ design)
    means, found_error, precision = pooled(scores, seen, covariance)
    assert precision == pytest.approx(design.T @ weights @ design)
    assert found_error == pytest.approx(error)
    assert means == pytest.approx(error @ design.T @ weights @ scores[seen])


def test_expected_gain_agrees_with_sampling():
    draws = np.random.default_rng(0).normal(0, 2, 200_000)
    assert expected_gain(np.array(1.0), np.array(2.0)) == pytest.approx(np.maximum(draws - 1, 0).mean(), rel=0.02)


def trials_of(asked, at):
    return sum(position(trial.combo) == at for trial in asked)


@pytest.mark.parametrize("is_added", [False, True])
def test_a_winner_whose_list_price_overstates_its_cost_is_found(is_added):
    scores, costs = table(np.array([0.6, 0.65, 0.9]), 100, 0), np.array([0.1, 0.1, 0.1])
    goal = {"prices": {"0": (1, 1), "1": (1, 1), "2": (25, 25)}, "cost_weight": 0.5}
    warm = run(scores[:-1], costs=costs, **goal)[1] if is_added else ()
    assert position(run(scores, seed=1, warm=warm, costs=costs, **goal)[0].best) == (2,)


@pytest.mark.parametrize(("mean", "trials"), [(0.0, ROUND), (1.0, MIN_TRIALS)])
def test_an_added_model_gets_its_minimum_however_dear_it_is(mean, trials):
    scores, costs = table(np.array([0.5, 0.8, mean]), 100, 0), np.array([0.01, 0.01, 1e4])
    prices = {"0": (1, 1), "1": (1, 1), "2": (1e6, 1e6)}
    _, warm = run(scores[:-1], costs=costs, prices=prices)
    _, asked = run(scores, seed=1, warm=warm, costs=costs, prices=prices)
    assert trials_of(asked, (2,)) >= trials
    assert mean or trials_of(asked, (2,)) == trials


def test_a_dear_model_with_a_lucky_start_is_checked():
    scores, costs = table(np.array([0.8, *[0.5] * 18, 0.6]), 100, 0), np.array([*[0.01] * 19, 1e3])
    lucky = [Trial({"role0": "19"}, item, None) for item in np.flatnonzero(scores[19])[:8].tolist()]
    prices = {str(at): (cost, cost) for at, cost in enumerate(costs)}
    assert position(run(scores, warm=lucky, costs=costs, prices=prices)[0].best) == (0,)


def test_rivals_start_on_different_items_of_the_leaders():
    scores = table(np.array([0.9, 0.3, 0.3, 0.3]), 100, 0)
    _, asked = run(scores, warm=[Trial({"role0": "0"}, item, None) for item in range(100)])
    assert len({trial.item for trial in asked}) == len(asked) >= 3 * ROUND


def test_a_search_of_ten_thousand_combos_stops_once_it_has_the_best():
    world = five_roles(1000, graded=True)
    search = Search(world.roles, world.items, world.prices, rules={"same": ["role0", "role1"]})
    count = 0
    while count < 2000 and (trials := search.ask()):
        count += len(trials)
        for trial in trials:
            search.tell(trial.combo, trial.item, *world.cell(trial.combo, trial.item))
    assert search.stop_reason == "settled"
    assert world.mean(search.best)[0] >= two_tied(world)[0].top_score - 0.01
