"""Reads the options of `rolecast compare`, and prints a comparison or what can be compared."""

import time
from enum import StrEnum
from typing import Annotated

import typer

from ...options import DEFAULT_CONFIG, AgentArgument, ConfigOption, JsonOption, one_agent, print_json


class Outcome(StrEnum):
    """The values of --only."""

    loss = "loss"
    win = "win"
    tie = "tie"
    unpaired = "unpaired"
    removed = "removed"


def compare(
    agent: AgentArgument = None,
    combo: Annotated[
        str | None,
        typer.Option(help="The first side: champion, challenger, previous, an id from --list, or ROLE=MODEL pairs."),
    ] = None,
    against: Annotated[str | None, typer.Option(help="The other side, named in the same way.")] = None,
    version: Annotated[
        str | None, typer.Option(help="The agent's version for --combo, or previous. Default: today's.")
    ] = None,
    against_version: Annotated[str | None, typer.Option(help="The agent's version for the other side.")] = None,
    segment: Annotated[str | None, typer.Option(help="This segment's champion, challenger and items.")] = None,
    item: Annotated[str | None, typer.Option(help="Only the item with this id, with far more of its text.")] = None,
    only: Annotated[Outcome | None, typer.Option(help="Only the items with this outcome.")] = None,
    limit: Annotated[int, typer.Option(min=0, max=10**9, metavar="N", help="Show this many items.")] = 10,
    offset: Annotated[int, typer.Option(min=0, metavar="N", help="Skip this many items.")] = 0,
    wants_list: Annotated[bool, typer.Option("--list", help="List the combos and versions that have trials.")] = False,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Show two combos' answers to the eval set side by side.

    It can also compare two versions of the agent. The losses come first. By default, the two sides are the challenger
    and the champion.
    """
    import msgspec

    from ....config.load import load
    from ....controller.api.compare.cache import PairCache
    from ....controller.api.compare.page import ComparisonQuery, comparison_page, list_trial_sets
    from ....controller.api.compare.sides import NamedSide
    from ....controller.api.snapshot import read_snapshot
    from ....controller.jobs.prices import stored_prices
    from ....store.db.schema import open_to_read
    from .view import show_comparison, show_sets

    settings = load(config, stored_prices)
    name = one_agent(agent, settings.agents)
    sides = NamedSide(combo or "", version), NamedSide(against or "", against_version)
    query = ComparisonQuery(*sides, segment or "", item or "", outcome=only or "", offset=offset, limit=limit)
    with open_to_read(settings.database) as database:
        txn = read_snapshot(database, settings, name, time.time())
        page = None if wants_list else comparison_page(database, txn, query, PairCache())
        sets = None if page and page.ours else list_trial_sets(database, txn, query.segment)
    if as_json:
        print_json(msgspec.to_builtins(page or sets))
        return
    if page:
        show_comparison(page, offset)
    if sets and (sets.sets or wants_list):
        show_sets(sets)
