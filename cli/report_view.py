"""A report in the terminal: the findings, then the few figures behind them."""

from decimal import Decimal

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..config.prices import dollars
from ..evaluator.audit.report import ComboResult, Report
from ..evaluator.audit.summary import label
from .options import printable

_WIDTH = 80
_MOST_COMBOS = 8
_SOURCES = {"table": "", "eval": " on its eval set", "live": " on live traffic"}


def show(report: Report) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = min(console.width, _WIDTH)
    roles = f" ({' + '.join(role.role for role in report.roles)})" if len(report.roles) > 1 else ""
    title = (
        f"{report.name}{_SOURCES[report.source]}: {len(report.combos)} combo{'s' * (len(report.combos) != 1)}{roles}"
    )
    findings = Table.grid(Column(), Column(overflow="fold"), padding=(0, 1))
    for at, sentence in enumerate(report.summary):
        is_warning = at < len(report.skipped) + len(report.never_called)
        findings.add_row("!" if is_warning else "-", _line(sentence), style="yellow" if is_warning else None)
    parts = [Text(_line(title if report.combos else report.name), "bold"), findings]
    if report.combos:
        parts += [_combos(report), _roles(report)]
    if len(report.bands) > 1:
        advice = "To choose cost_weight, divide 0.01 by the dollars a session that one more point of score is worth."
        parts += [_bands(report), Text(advice, "dim")]
    with console.capture() as captured:
        for part in parts:
            console.print(part)
            console.print()
    print("\n".join(line.rstrip() for line in captured.get().rstrip().split("\n")))


def _line(text: str) -> str:
    return printable(text).replace("\n", " ")


def _table(*titles: str, words: tuple[int, ...] = (0,)) -> Table:
    columns = (
        Column(title, overflow="fold") if at in words else Column(title, justify="right", no_wrap=True)
        for at, title in enumerate(titles)
    )
    return Table(*columns, box=None, pad_edge=False, header_style="bold")


def _combos(report: Report) -> Table:
    """The ones that the findings name, then the rest of the frontier, then the highest scores."""
    named = [report.best, report.champion, report.winner, report.cheapest_tied and report.cheapest_tied.combo]
    shown = [each for each in report.combos if each.ranked or each.combo in named]
    shown.sort(key=lambda each: (each.combo not in named, not each.on_frontier))
    shown = sorted(shown[:_MOST_COMBOS], key=report.combos.index)
    monthly = report.what_if.monthly_sessions is not None
    title = "Combo" if len(shown) == len(report.combos) else f"Combo ({len(shown)} of {len(report.combos)})"
    table = _table(title, "Score", "95%", "A month" if monthly else "A session", "n", "", words=(0, 5))
    for each in shown:
        low, high = each.score.low, each.score.high
        table.add_row(
            _line(label(each.combo)),
            f"{each.score.mean:.1%}",
            "-" if low is None or high is None else f"{100 * low:.0f}–{100 * high:.0f}",
            dollars(each.cost_usd.mean if each.monthly_usd is None else each.monthly_usd),
            str(each.count),
            _mark(report, each),
        )
    table.columns[5].no_wrap = True
    return table


def _mark(report: Report, result: ComboResult) -> str:
    marks = {"champion": result.combo == report.champion, "best": result.combo == report.best}
    marks |= {"tied": result.tied_with_best, "too few": not result.ranked}
    return next((mark for mark, holds in marks.items() if holds), "")


def _roles(report: Report) -> Table:
    table = _table("Role", "Cost", "Leverage", "Best model", "Worst model", words=(0, 3, 4))
    for role in report.roles:
        ends = [f"{_line(each.model)} {each.score:.0%}" for each in (role.models[0], role.models[-1])]
        table.add_row(
            _line(role.role),
            "-" if role.cost_share is None else f"{role.cost_share:.0%}",
            *(["-"] * 3 if role.leverage is None else [f"{100 * role.leverage:.0f} points", *ends]),
        )
    return table


def _bands(report: Report) -> Table:
    table = _table("cost_weight", "Winner", "Score", "A session", words=(1,))
    for band in report.bands:
        result = next(each for each in report.combos if each.combo == band.combo)
        start = f"from {Decimal(f'{band.from_weight:.3g}'):,f}"
        table.add_row(start, _line(label(band.combo)), f"{result.score.mean:.1%}", dollars(result.cost_usd.mean))
    return table
