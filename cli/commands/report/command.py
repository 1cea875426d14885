"""Reads the options of `rolecast report`, and makes the report of an agent or a result table."""

import time
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....config.errors import InputError, suggest
from ...options import DEFAULT_CONFIG, ConfigOption, JsonOption, one_agent, print_json

if TYPE_CHECKING:
    from ....evaluator.audit.report import Report, WhatIf

_TABLES = (".csv", ".tsv", ".txt", ".xlsx")


class ReportSource(StrEnum):
    """The values of --source."""

    eval = "eval"
    live = "live"


def report(
    subject: Annotated[
        str | None,
        typer.Argument(
            metavar="[AGENT | TABLE]", help="An agent, or a result table. Default: the config's only agent."
        ),
    ] = None,
    source: Annotated[
        ReportSource | None, typer.Option(help="Which of an agent's results. Default: eval, if it has any.")
    ] = None,
    segment: Annotated[str | None, typer.Option(help="Only the sessions or eval items of this segment.")] = None,
    prices: Annotated[Path | None, typer.Option(help="A price list: CSV with model, input and output.")] = None,
    price: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MODEL=IN,OUT", help="Report as if a model cost this per million tokens. May be repeated."
        ),
    ] = None,
    cost_weight: Annotated[
        float | None, typer.Option(help="Report as if the objective had this `cost_weight`.")
    ] = None,
    monthly_sessions: Annotated[int | None, typer.Option(help="Show what this many sessions would cost.")] = None,
    html: Annotated[Path | None, typer.Option(help="Write the report to this file, as one web page.")] = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Show which roles matter, and which combo is as good for less.

    For each role, it gives its share of the cost, how much its model changes the score, and whether it is skipped. It
    calls no model.
    """
    import msgspec

    from ....evaluator.audit.what_if import parse_what_if
    from ...files import write_file
    from .view import show

    what_if = parse_what_if(price or (), cost_weight, monthly_sessions)
    if subject is not None and _is_table(subject, config):
        if source:
            raise InputError("--source chooses among an agent's results, and a table has one kind. Leave it out.")
        if segment:
            raise InputError("--segment chooses among an agent's segments, and a table has none. Leave it out.")
        found = _of_table(Path(subject), prices, what_if)
    else:
        found = _of_agent(subject, config, source, segment, prices, what_if)
    if html:
        from ....dashboards.standalone import report_page

        if html.suffix.lower() not in (".html", ".htm") and html.is_file() and html.stat().st_size:
            raise InputError(f"--html would overwrite {html}. Name a file that ends in .html.")
        write_file(html, report_page(found).encode())
        typer.echo(f"Wrote {html}.", err=True)
    if as_json:
        print_json(msgspec.to_builtins(found))
    elif not html:
        show(found)


def _is_table(subject: str, config: Path) -> bool:
    """A file may bear an agent's name, as the agent's own program often does."""
    from ....config.load import load

    path = Path(subject)
    if path.name != subject or path.suffix.lower() in _TABLES:
        return True
    return path.is_file() and not (config.exists() and subject in load(config).agents)


def _of_table(path: Path, prices: Path | None, what_if: "WhatIf") -> "Report":
    from ....bandit.objective import Objective
    from ....config.schema import DEFAULT_TOLERANCE
    from ....evaluator.audit.audit import audit
    from ....evaluator.audit.table import table_results
    from ....evaluator.datasets.tables import prices_for, read_table

    table = read_table(path)
    results = table_results(path.name, table, prices_for(table, prices) if prices else None)
    return audit(results, Objective(tolerance=DEFAULT_TOLERANCE), what_if, sources=["table"])


def _of_agent(
    agent: str | None, config: Path, source: str | None, segment: str | None, prices: Path | None, what_if: "WhatIf"
) -> "Report":
    from msgspec.structs import replace

    from ....config.load import load
    from ....controller.api.reporting.results import read_results
    from ....controller.api.snapshot import read_snapshot
    from ....controller.figures.trials import try_plan
    from ....controller.jobs.prices import stored_prices
    from ....evaluator.datasets.tables import read_prices
    from ....store.db.schema import open_to_read

    settings = load(config, stored_prices)
    name = one_agent(agent, settings.agents)
    if prices:
        models = {model for candidates in settings.agents[name].roles.values() for model in candidates}
        models |= {advisor.candidate.key for key in models if (advisor := settings.models[key].advisor)}
        listed = read_prices(prices)
        named = {
            key: rates for key in sorted(models) if (rates := listed.get(key) or listed.get(settings.models[key].name))
        }
        if not named:
            raise InputError(f"{prices}: none of its models is one of {name}'s. {suggest(next(iter(listed)), models)}")
        asked = {settings.models[key].name if key in models else key for key in what_if.prices}
        kept = {key: rates for key, rates in named.items() if settings.models[key].name not in asked}
        what_if = replace(what_if, prices=kept | what_if.prices)
    with open_to_read(settings.database) as database:
        results = read_results(database, read_snapshot(database, settings, name, time.time()), try_plan(settings, name))
    return results.report(source, what_if, segment)
