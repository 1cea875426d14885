"""`rolecast replay`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...config.errors import InputError
from ..options import JsonOption, print_json, printable

if TYPE_CHECKING:
    from ...evaluator.replay import Average, Replay

_SELECTOR_HELP = (
    "The method: shared-elimination, brute-force, random, arm-elimination, epsilon-lucb, threshold-elimination, "
    "hill-climbing, bayesian or matrix-ucb."
)
_PER_RUN = ("seed", "chosen", "spent_usd", "trials", "stop_reason")
# For each mean over seeds: its label, its factor and its decimals.
_SHOWN = {
    "score": ("Score, %", 100, 2),
    "cost_usd": ("$/session", 1, 5),
    "utility": ("Utility", 1, 4),
    "found_best": ("Found the best, %", 100, 0),
    "spent_usd": ("Spent, $", 1, 2),
    "trials": ("Trials", 1, 0),
}


def replay(
    table: Annotated[Path, typer.Argument(help="A result table: CSV with a row per combo and item.")],
    prices: Annotated[Path | None, typer.Option(help="A price list, which guides the search to cheap trials.")] = None,
    selector: Annotated[str, typer.Option(help=_SELECTOR_HELP)] = "shared-elimination",
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=NUMBER", help="A setting of the method. May be repeated.")
    ] = None,
    cost_weight: Annotated[float, typer.Option(min=0, help="Score given up per dollar a session.")] = 0.0,
    latency_weight: Annotated[float, typer.Option(min=0, help="Score given up per second a session.")] = 0.0,
    tolerance: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Instead of weights: the cheapest combo within this of the best score."),
    ] = None,
    min_score: Annotated[float | None, typer.Option(min=0, max=1, help="The lowest mean score allowed.")] = None,
    max_cost: Annotated[
        float | None, typer.Option("--max-cost", "--max-cost-usd", min=0, help="The highest mean cost of a session.")
    ] = None,
    max_latency: Annotated[
        float | None,
        typer.Option("--max-latency", "--max-latency-s", min=0, help="The highest mean latency of a session."),
    ] = None,
    budget: Annotated[float | None, typer.Option(min=0, help="The most dollars that a search may spend.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same search.")] = 0,
    seeds: Annotated[int, typer.Option(min=1, help="Search with this many seeds, from --seed up, and average.")] = 1,
    as_json: JsonOption = False,
) -> None:
    """Try the search on a table of recorded results.

    It counts each row that it uses as a trial that was paid for, and compares its choice with the table's true best.
    """
    from ...bandit.selectors import selector_name
    from ...evaluator.datasets.tables import prices_for, read_table
    from ...evaluator.replay import averages
    from ...evaluator.replay import replay as search_table
    from ..progress import Progress

    if tolerance is not None and (cost_weight or latency_weight):
        raise InputError("--tolerance and the weights are different objectives. Give one or the other.")
    settings = dict(map(_setting, option or ()))
    results = read_table(table)
    listed = prices_for(results, prices) if prices else None

    def search(seed: int) -> "Replay":
        return search_table(
            results,
            listed,
            budget_usd=budget,
            seed=seed,
            selector=selector,
            selector_options=settings,
            cost_weight=cost_weight,
            latency_weight=latency_weight,
            tolerance=tolerance,
            min_score=min_score,
            max_cost_usd=max_cost,
            max_latency_s=max_latency,
        )

    runs = []
    with Progress(f"Searching {table.name}") as progress:
        for done in range(1, seeds + 1):
            runs.append(search(seed + done - 1))
            progress.update(f"Searched with {done} of {seeds} seeds", done / seeds)
    if not any(run.trials for run in runs):
        fix = "Raise --budget." if runs[0].stop_reason == "budget" else "Record more of the table's cells."
        raise InputError(f"the search ended before it had measured any combo. {fix}")
    means = averages(runs)
    if as_json:
        whole = [asdict(run) for run in runs]
        summary = {name: mean and asdict(mean) for name, mean in means.items()}
        each = [{key: run[key] for key in _PER_RUN} for run in whole]
        print_json(whole[0] | {"selector": selector_name(selector), "seeds": seeds, "summary": summary, "runs": each})
        return
    lines = _one_run(runs[0]) if seeds == 1 else _many_runs(runs, means)
    if runs[0].best is None:
        lines.append("No combo of the table meets the constraints.")
    print(printable("\n".join(lines)))


def _setting(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        number = float(value)
    except ValueError:
        raise InputError(f"--option takes NAME=NUMBER, such as fraction=0.5, not '{text}'.") from None
    return name.strip().replace("-", "_"), int(number) if number.is_integer() else number


def _one_run(run: "Replay") -> list[str]:
    lines = [f"{'':<10} {'score':>7} {'$/session':>10} {'utility':>8}  on the whole table"]
    for label, one in (("Chosen", run.chosen), ("True best", run.best)):
        if one:
            lines.append(f"{label:<10} {one.score:>7.2%} {one.cost_usd:>10.5f} {one.utility:>8.4f}  {_name(one.combo)}")
    if run.chosen is None:
        lines.append("The search found no combo that meets the constraints.")
    lines.append(
        f"Spent ${run.spent_usd:.2f} of the table's ${run.table_usd:.2f}, "
        f"on {run.trials:,} of its {run.table_cells:,} cells."
        + (" The budget ended the search." if run.stop_reason == "budget" else "")
    )
    lines += ["", "The frontier, as the search estimates it:"]
    lines.append(f"{'score':>7} {'95% interval':>14} {'$/session':>10} {'seconds':>8} {'trials':>7}")
    for one in run.frontier:
        interval = f"{100 * one.score_low:.1f}–{one.score_high:.1%}"
        seconds = "" if one.latency_s is None else f"{one.latency_s:.2f}"
        cost = "" if one.cost_usd is None else f"{one.cost_usd:.5f}"
        lines.append(f"{one.score:>7.2%} {interval:>14} {cost:>10} {seconds:>8} {one.trials:>7}  {_name(one.combo)}")
    return lines


def _many_runs(runs: Sequence["Replay"], means: Mapping[str, "Average | None"]) -> list[str]:
    first = runs[0]
    lines = [f"Means of {len(runs)} seeds ± one standard error. Choices are measured on the whole table."]
    for name, (label, factor, decimals) in _SHOWN.items():
        if one := means[name]:
            error = "" if one.standard_error is None else f" ± {factor * one.standard_error:,.{decimals}f}"
            lines.append(f"{label:<18} {factor * one.mean:>10,.{decimals}f}{error}")
    if best := first.best:
        lines.append(f"True best: {_name(best.combo)}, {best.score:.2%} for ${best.cost_usd:.5f} a session.")
    lines.append(f"The whole table costs ${first.table_usd:.2f} for {first.table_cells:,} cells.")
    if empty := sum(run.chosen is None for run in runs):
        lines.append(f"{empty} of the searches chose no combo, and are left out of the choice's means.")
    if cut := sum(run.stop_reason == "budget" for run in runs):
        lines.append(f"The budget ended {cut} of the searches.")
    return lines


def _name(combo: Mapping[str, str]) -> str:
    return ", ".join(f"{role}={model}" for role, model in combo.items())
