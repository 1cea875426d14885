import subprocess
import sys

import pytest

from rolecast.bandit.objective import Objective

POINTS = {"dear": (0.80, 0.10, 9.0), "near": (0.79, 0.02, 4.0), "fair": (0.775, 0.01, 2.0), "poor": (0.3, 0.0, 1.0)}


@pytest.mark.parametrize(
    ("objective", "chosen"),
    [
        (Objective(), "dear"),
        (Objective(cost_weight=1), "near"),
        (Objective(latency_weight=0.1), "fair"),
        (Objective(tolerance=0.01), "near"),
        (Objective(tolerance=0.02), "near"),
        (Objective(tolerance=0.03), "fair"),
        (Objective(tolerance=1, min_score=0.5), "fair"),
        (Objective(max_cost_usd=0.02), "near"),
        (Objective(max_latency_s=1), "poor"),
        (Objective(min_score=0.5, max_latency_s=1), None),
    ],
)
def test_choose(objective, chosen):
    assert objective.choose(POINTS) == chosen


def test_a_tie_goes_to_the_cheaper_despite_rounding():
    assert Objective().choose({"dear": (0.1 + 0.2, 2, None), "unpriced": (0.3, None, None), "b": (0.3, 1, None)}) == "b"


@pytest.mark.parametrize(
    "given",
    [{"cost_weight": -1}, {"min_score": 70}, {"max_cost_usd": float("nan")}, {"tolerance": 0.1, "cost_weight": 1}],
)
def test_nonsense_is_refused_by_name(given):
    with pytest.raises(ValueError, match=next(iter(given))):
        Objective(**given)


def test_importing_it_does_not_load_numpy():
    code = "import sys; from rolecast.bandit import Objective; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
