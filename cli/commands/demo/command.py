"""`rolecast demo`: its options, and the choice between the two demos."""

import math
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ....config.errors import InputError


def demo(
    stay: Annotated[bool, typer.Option("--stay", help="Keep the gateway and its dashboard up, until Ctrl-C.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The gateway's port. 0 takes a free one.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON, and progress to stderr.")] = False,
    table: Annotated[Path | None, typer.Option(help="Play back this result table as the provider.")] = None,
    prices: Annotated[Path | None, typer.Option(help="The table's price list.")] = None,
    cost_weight: Annotated[
        float | None,
        typer.Option(min=0, show_default="5", help="With --table: score given up per dollar a session."),
    ] = None,
    budget: Annotated[
        float | None,
        typer.Option(min=0, show_default="10", help="With --table: the most that the search may spend."),
    ] = None,
    champion: Annotated[
        str | None,
        typer.Option(
            show_default="the most expensive model in every role",
            help="With --table: the first champion, as a model, or role=model,role=model.",
        ),
    ] = None,
) -> None:
    """Watch the gateway at work, with simulated providers.

    It promotes a combo, tries a new model and acts on a price cut. It needs no key.
    """
    options = {"--prices": prices, "--cost-weight": cost_weight, "--budget": budget, "--champion": champion}
    for option, value in options.items():
        if value is not None and table is None:
            raise InputError(f"{option} goes with --table. Give a result table, or leave {option} out.")
        if isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"{option} is {value}. Give a finite number.")

    from ....evaluator.datasets.tables import prices_for, read_table
    from .playback import play_table
    from .recorded import Recording
    from .run import run
    from .story import tell_story

    script = tell_story
    if table is not None:
        results = read_table(table)
        recording = Recording(results, prices_for(results, prices) if prices else None)
        script = partial(
            play_table,
            recording=recording,
            champion=recording.first_champion(champion),
            cost_weight=5 if cost_weight is None else cost_weight,
            budget_usd=10 if budget is None else budget,
        )
    if status := run(script, port, stay, as_json):
        raise typer.Exit(status)
