import json

import pytest
import typer
from typer.testing import CliRunner

from rolecast.cli.replay import replay
from rolecast.config.errors import InputError

# The share of items that each combo gets right, and its dollars a session.
COMBOS = {"cheap,cheap": (0.2, 0.001), "cheap,dear": (0.9, 0.1), "dear,cheap": (0.7, 0.01), "dear,dear": (0.3, 0.2)}


@pytest.fixture
def run(tmp_path):
    rows = [
        f"{item},{combo},{int(item < share * 60)},{cost}"
        for combo, (share, cost) in COMBOS.items()
        for item in range(60)
        if (combo, item) != ("cheap,cheap", 0)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["item,role:planner,role:solver,score,cost_usd", *rows]))
    app = typer.Typer()
    app.command()(replay)
    return lambda *options: CliRunner().invoke(app, [str(tmp_path / "t.csv"), *options], catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("options", "combo", "utility"),
    [
        ([], "cheap,dear", 0.9),
        (["--cost-weight", "5"], "dear,cheap", 0.65),
        (["--tolerance", "0.3"], "dear,cheap", 0.7),
    ],
)
def test_the_objective_decides_what_is_found(run, options, combo, utility):
    result = json.loads(run("--json", *options))
    chosen = result["chosen"]
    assert chosen == result["best"]
    assert ",".join(chosen["combo"].values()) == combo
    assert (chosen["score"], chosen["cost_usd"], chosen["utility"]) == pytest.approx((*COMBOS[combo], utility))
    assert 0 < result["spent_usd"] < result["table_usd"] == pytest.approx(18.659)
    assert 0 < result["trials"] < result["table_cells"] == 239


def test_the_budget_holds_and_a_seed_repeats(run):
    first, second = (json.loads(run("--json", "--budget", "1.5", "--seed", "3")) for _ in range(2))
    assert first == second
    assert first["spent_usd"] <= 1.5


def test_the_plain_report_names_the_choice(run):
    assert "90.00%    0.10000   0.9000  planner=cheap, solver=dear" in run()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--budget", "0"], "Raise --budget"),
        (["--latency-weight", "1"], "no latency_s"),
        (["--cost-weight", "inf"], "finite"),
        (["--cost-weight", "1", "--tolerance", "0.1"], "one or the other"),
    ],
)
def test_bad_options_are_refused(run, options, message):
    with pytest.raises(InputError, match=message):
        run(*options)
