"""`rolecast spend`: shows billed dollars."""

import sys
import time
from typing import TYPE_CHECKING, Annotated

import typer

from ...config.errors import InputError
from ..options import DEFAULT_CONFIG, ConfigOption, JsonOption, print_json, printable

if TYPE_CHECKING:
    from ...controller.api.spending import Spending

_FROM = "The first UTC day, as 2026-01-31, or a month. Default: the first of the month."
_TO = "The last UTC day, which is included, or a month. Default: today."
_BY = "What to group by, separated by commas: agent, model, tag, tag:KEY, day or month."
_TAG = "Only calls with this label, key or key=value. Given several times, only calls with all."


def spend(
    since: Annotated[str | None, typer.Option("--from", metavar="DATE", help=_FROM)] = None,
    until: Annotated[str | None, typer.Option("--to", metavar="DATE", help=_TO)] = None,
    by: Annotated[list[str] | None, typer.Option(metavar="NAMES", help=f"{_BY} Default: agent.")] = None,
    tag: Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help=_TAG)] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, with every decimal.")] = False,
    as_json: JsonOption = False,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Show billed dollars, split into live, eval, judge and shadow. It needs no running gateway."""
    from msgspec import to_builtins

    from ...config.load import load
    from ...controller.api.spending import spend_query, spending
    from ...controller.jobs.prices import stored_prices
    from ...store.db.schema import is_made, open_to_read

    if as_csv and as_json:
        raise InputError("Give --csv or --json, not both.")
    query = spend_query(since, until, ",".join(by or ()), tag or (), time.time())
    url = load(config, stored_prices).database
    if not is_made(url):
        print("There is no database yet. If a gateway has run, check `database` in the config.", file=sys.stderr)
    with open_to_read(url) as database:
        found = spending(database, query)
    if as_json:
        print_json(to_builtins(found.as_report()))
    elif as_csv:
        sys.stdout.buffer.write(found.as_csv().encode())  # UTF-8 in every locale.
    else:
        _show(found)
    if found.warning:
        print(found.warning, file=sys.stderr)


def _show(found: "Spending") -> None:
    from rich.console import Console
    from rich.table import Column, Table

    from ...controller.api.spending import exact

    print(found.heading, end="\n\n")
    if not found.rows:
        print("No such call is on record. --from and --to choose other days.")
        return
    decimals = 2 if exact(found.total[-1]) >= 100 else 4 if exact(found.total[-1]) >= 1 else 6
    totals = (f"{exact(nano):,.{decimals}f}" for nano in found.total)
    names = [Column(name, "" if place else "total", overflow="fold") for place, name in enumerate(found.query.by)]
    titles = zip((*found.kinds, "total"), totals, strict=True)
    amounts = [Column(title, total, justify="right", no_wrap=True) for title, total in titles]
    table = Table(*names, *amounts, box=None, pad_edge=False, show_footer=True)
    for key, sums in found.rows.items():
        table.add_row(*(printable(name) or "(none)" for name in key), *(f"{exact(n):,.{decimals}f}" for n in sums))
    Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 1000).print(table)
