"""`rolecast shadow`: sends recorded calls to the other candidates, and shows how their replies compare."""

import math
import sys
import time
from typing import TYPE_CHECKING, Annotated

import typer

from ...config.errors import InputError
from ..options import DEFAULT_CONFIG, AgentArgument, ConfigOption, JsonOption, one_agent, print_json, printable

if TYPE_CHECKING:
    from rich.console import Console

    from ...config.settings import Settings
    from ...controller.api.shadow import DifferingReply, ShadowReport, ShadowRow
    from ...store.db.database import Database

_BUDGET = "The most that this run may spend. Default: the agent's `shadow.budget_usd`."
_LAST = "Show the last run's report, and spend nothing."
_DIFFERENCES = "Show this many of the last run's differing replies side by side, and spend nothing."
_ONLY = "With --differences: only this {}'s replies."
_LEGEND = (
    "A champion's row compares its model with itself, which is the noise floor. The preference is the judge's wins "
    "less its losses, with a 95% interval. Cost and latency are for the role's calls in one session."
)


def shadow(
    agent: AgentArgument = None,
    budget_usd: Annotated[float | None, typer.Option(metavar="DOLLARS", help=_BUDGET)] = None,
    last: Annotated[bool, typer.Option("--last", help=_LAST)] = False,
    differences: Annotated[int | None, typer.Option(metavar="N", min=1, help=_DIFFERENCES)] = None,
    role: Annotated[str | None, typer.Option(metavar="NAME", help=_ONLY.format("role"))] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help=_ONLY.format("model"))] = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Compare the candidates on recorded calls.

    It sends the calls to the other candidates, and compares their replies. This spends money, but runs no tool. It
    needs no running gateway. A gateway on the same database, now or later, uses the result to choose what to test.
    """
    from msgspec import to_builtins

    from ...config.load import load
    from ...controller.api.shadow import differing_replies, shadow_report
    from ...controller.jobs.prices import stored_prices
    from ...store.db.schema import open_to_read

    settings = load(config, stored_prices)
    name, only_reads = one_agent(agent, settings.agents), last or differences is not None
    if only_reads and budget_usd is not None:
        raise InputError("--last and --differences spend nothing. Leave out --budget-usd, or give it alone.")
    _check_filters(settings, name, role, model, differences)
    with open_to_read(settings.database) as database:
        if not only_reads:
            _run(database, settings, name, _budget(settings, name, budget_usd))
        if (report := shadow_report(database, settings, name)) is None:
            raise InputError(f"Agent '{name}' has had no shadow run. `rolecast shadow --budget-usd 10` starts one.")
        replies = None if differences is None else differing_replies(database, name, differences, role, model)
    if as_json:
        print_json(to_builtins(report if replies is None else replies))
    elif replies is None:
        _show_report(report)
    else:
        _show_replies(replies)
    if not only_reads and not any(row.calls for row in report.rows if row.verdict != "champion"):
        raise typer.Exit(1)


def _check_filters(settings: "Settings", name: str, role: str | None, model: str | None, shown: int | None) -> None:
    from ...config.errors import suggest

    roles = settings.agents[name].roles
    models = dict.fromkeys(key for keys in roles.values() for key in keys)
    for what, given, known in (("role", role, roles), ("model", model, models)):
        if given is not None and shown is None:
            raise InputError(f"--{what} chooses among the differing replies. Add --differences 10.")
        if given is not None and given not in known:
            raise InputError(f"'{given}' is not a {what} of agent '{name}'. {suggest(given, list(known))}")


def _budget(settings: "Settings", name: str, given: float | None) -> float:
    if given is not None:
        if not (math.isfinite(given) and 0 <= given <= 10**9):
            raise InputError(f"--budget-usd must be an amount of dollars, such as 10, and not {given:g}.")
        return given
    if (configured := settings.agents[name].shadow) is None:
        raise InputError(f"Give --budget-usd, or add `shadow: {{budget_usd: 10}}` to agent '{name}' in the config.")
    return configured.budget_usd


def _run(database: "Database", settings: "Settings", name: str, budget_usd: float) -> None:
    from ...config.checks.references import missing_keys
    from ...config.yaml import located
    from ...store.recordings import recorded_sessions
    from ..interruption import run_interruptibly

    agent = settings.agents[name]
    if all(len(keys) < 2 for keys in agent.roles.values()):
        raise InputError(f"Each role of agent '{name}' has one candidate. Add another to compare it with.")
    if not recorded_sessions(database, name, agent.version):
        raise InputError(
            f"Agent '{name}' has no recorded sessions of its present `version`. Add past ones with `rolecast import`, "
            "or serve some with `shadow: {budget_usd: 10}` on the agent."
        )
    if problems := list(missing_keys(settings)):
        raise located(settings.path, settings.lines, problems)
    try:
        run_interruptibly(_replay(database, settings, name, budget_usd))
    except KeyboardInterrupt:
        print("Stopped. The replies so far are kept, and the next run does not pay for them again.", file=sys.stderr)
        raise


async def _replay(database: "Database", settings: "Settings", name: str, budget_usd: float) -> None:
    """Uses a gateway's way to the providers, with no server and no control loop, so that no search can start."""
    from random import Random

    from prometheus_client import CollectorRegistry

    from ...config.prices import NANO
    from ...controller.jobs.shadow.runs import RunRequest, carry_out, lease, next_number
    from ...evaluator.shadow.run import ShadowRunner
    from ...router.gateway import Gateway
    from ...store.shadow import LEASE_S
    from ..progress import Progress

    gateway, budget = Gateway(settings, database, CollectorRegistry(), time.time, Random()), round(budget_usd * NANO)
    await gateway.start()
    gateway.scheduler.start()
    try:
        async with lease(gateway, name) as is_held:
            with Progress("Reading the recorded sessions") as shown:

                async def goes_on(runner: ShadowRunner) -> bool:
                    spent = budget - runner.budget.left_nano
                    text = f"{runner.compared} replies compared, ${spent / NANO:.4f} of ${budget_usd:g}"
                    shown.update(text, spent / budget if spent and budget else None)
                    return is_held()

                if is_held():
                    request = RunRequest(next_number(database, name), budget, by_hand=True)
                    await carry_out(gateway, settings, name, request, goes_on)
            if not is_held():
                raise InputError(
                    f"Another process is carrying out a shadow run of agent '{name}', and `rolecast status` shows how "
                    f"far it is. If that process has died, try again in {LEASE_S:g} seconds."
                )
    finally:
        await gateway.close()


def _console() -> "Console":
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 140)


def _show_report(report: "ShadowReport") -> None:
    from rich.table import Column, Table

    titles = ("calls", "refused", "same action", "skipped hand-offs", "preference", "$/session", "latency")
    names = (Column(title, overflow="fold") for title in ("role", "model", "verdict"))
    table = Table(*names, *(Column(title, justify="right") for title in titles), box=None, pad_edge=False)
    for row in report.rows:
        table.add_row(row.role, row.model, row.verdict, *_figures(row))
    print(printable(report.summary), end="\n\n")
    _console().print(table)
    notes = [printable(note) for note in report.notes if note not in report.summary]
    print("", _LEGEND, *notes, "`rolecast shadow --differences 10` shows differing replies side by side.", sep="\n")


def _figures(row: "ShadowRow") -> list[str]:
    same, judged = row.same_action, row.preference
    return [
        str(row.calls),
        str(row.refused),
        f"{same.mean:.0%}" if same else "-",
        f"{row.skipped_hand_offs} of {row.hand_offs}" if row.hand_offs else "-",
        f"{judged.mean:+.2f} ({judged.low:+.2f} to {judged.high:+.2f})" if judged else "-",
        "-" if row.cost_usd is None else f"{row.cost_usd:.6f}",
        "-" if row.latency_s is None else f"{row.latency_s:.2f} s",
    ]


def _show_replies(replies: list["DifferingReply"]) -> None:
    from rich.table import Column, Table

    if not replies:
        print("No such reply differs from the champion's, or its recording is no longer kept.")
    for each in replies:
        titles = (f"{each.champion_model} (champion)", f"{each.model} (refused)" if each.refused else each.model)
        table = Table(*(Column(title, overflow="fold", ratio=1) for title in titles), expand=True)
        table.add_row(printable(each.champion_reply), printable(each.reply))
        print(
            printable(f"Session {each.session}, role {each.role}, after\n{each.last_message}").replace("\n", "\n  | ")
        )
        _console().print(table)
        if each.preference is not None:
            reason = printable(each.reasons[0]).replace("\n", " ")
            print(f"The judge's preference: {each.preference:+g}. With {each.model}'s as Reply A: {reason}")
        print()
