"""`rolecast replay`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..config.errors import InputError
from .options import JsonOption, print_json


def replay(
    table: Annotated[Path, typer.Argument(help="A result table: CSV with a row per combo and item.")],
    prices: Annotated[Path | None, typer.Option(help="A price list, which guides the search to cheap trials.")] = None,
    cost_weight: Annotated[float, typer.Option(min=0, help="Score given up per dollar a session.")] = 0.0,
    latency_weight: Annotated[float, typer.Option(min=0, help="Score given up per second a session.")] = 0.0,
    tolerance: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Instead of weights: the cheapest combo within this of the best score."),
    ] = None,
    budget: Annotated[float | None, typer.Option(min=0, help="The most dollars that the search may spend.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same search.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """Search a table of recorded results as if paying for each cell, and compare the choice with the true best."""
    from ..evaluator.replay import replay as search_table
    from ..evaluator.tables import prices_for, read_table

    if tolerance is not None and (cost_weight or latency_weight):
        raise InputError("--tolerance and the weights are different objectives. Give one or the other.")
    results = read_table(table)
    result = search_table(
        results,
        prices_for(results, prices) if prices else None,
        budget_usd=budget,
        seed=seed,
        cost_weight=cost_weight,
        latency_weight=latency_weight,
        tolerance=tolerance,
    )
    if result.chosen is None or result.best is None:
        fix = "Raise --budget." if result.stop_reason == "budget" else "Record more of the table's cells."
        raise InputError(f"the search ended before it had measured any combo. {fix}")
    if as_json:
        print_json(asdict(result))
        return
    typer.echo(f"{'':<10} {'score':>7} {'$/session':>10} {'utility':>8}  on the whole table")
    for label, one in (("Chosen", result.chosen), ("True best", result.best)):
        combo = ", ".join(f"{role}={model}" for role, model in one.combo.items())
        typer.echo(f"{label:<10} {one.score:>7.2%} {one.cost_usd:>10.5f} {one.utility:>8.4f}  {combo}")
    typer.echo(
        f"Spent ${result.spent_usd:.2f} of the table's ${result.table_usd:.2f}, "
        f"on {result.trials:,} of its {result.table_cells:,} cells."
        + (" The budget ended the search." if result.stop_reason == "budget" else "")
    )
