"""`rolecast status`: shows each agent's champion, live results and latest decisions."""

import time
from typing import TYPE_CHECKING, Annotated

import typer

from ..options import DEFAULT_CONFIG, ConfigOption, JsonOption, one_agent, print_json, printable

if TYPE_CHECKING:
    from ...controller.api.events import EventEntry
    from ...controller.api.status.agent import AgentStatus, SearchStatus
    from ...controller.api.status.guardrails import GuardrailStatus
    from ...controller.api.status.judge import JudgeStatus
    from ...controller.api.status.rollout import CanarySide, RolloutStatus
    from ...evaluator.audit.report import Interval

_EVENTS_SHOWN = 5
_CORRECTED_SHOWN = 5


def status(
    agent: Annotated[str | None, typer.Argument(help="Default: every agent.")] = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Show champions, live results and the latest decisions. It needs no running gateway."""
    from msgspec import to_builtins

    from ...config.load import load
    from ...controller.api.events import event_entry
    from ...controller.api.status.agent import agent_status
    from ...controller.jobs.prices import stored_prices
    from ...store.db.schema import open_to_read
    from ...store.plans import load_events

    settings = load(config, stored_prices)
    names = [one_agent(agent, settings.agents)] if agent else list(settings.agents)
    with open_to_read(settings.database) as database:
        statuses = {name: agent_status(database, settings, name, time.time()) for name in names}
        events = {name: load_events(database, name, last=_EVENTS_SHOWN) for name in names}
    if as_json:
        print_json(to_builtins(statuses[agent] if agent else statuses))
        return
    for name, each in statuses.items():
        _show(each, [*map(event_entry, events[name])])


def status_text(status: "AgentStatus") -> str:
    """The first lines of an agent's status, which other commands print too."""
    from ...config.settings import combo_label

    lines = [f"{status.agent}: {status.phase.replace('_', ' ')}", f"  champion    {combo_label(status.champion)}"]
    if status.configured_champion:
        lines.append(f"              (`champion:` in the config says {combo_label(status.configured_champion)})")
    for warning in status.model_warnings:
        is_failing = warning.in_service and warning.kind != "retiring"
        label = "FAILING" if is_failing else "excluded" if warning.role else warning.kind
        lines.append(f"  {label:<12}{_quoted(warning.message)}")
    lines += _rollout_lines(status)
    lines += [line for each in status.guardrails for line in _guardrail_lines(each)]
    for name, segment in status.segments.items():
        serving = combo_label(segment.champion) if segment.own else "follows the champion"
        waits = "; its challenger awaits approval" if segment.phase == "awaiting_approval" else ""
        lines += [f"  segment     {name}: {serving}{waits}", *(f"  {line}" for line in _rollout_lines(segment))]
    if search := status.search:
        lines.append(f"  search      {search_text(search)}")
    if status.problem:
        lines.append(f"  problem     {_quoted(status.problem)}")
    has_cause = any(each.kind == "model" and each.severity == "error" for each in status.problems)
    for each in status.problems:
        if each.kind not in ("model", "regression", "search"):  # Those have their lines above.
            is_effect = has_cause and each.kind == "failing_sessions"
            label = "sessions" if is_effect else "FAILING" if each.severity == "error" else "warning"
            where = f"{each.segment}: " if each.segment else ""
            lines.append(f"  {label:<12}{where}{_quoted(each.message)}")
    return "\n".join([*lines, f"  eval spend  ${status.eval_spent_usd:.4f}"])


def _rollout_lines(status: "RolloutStatus") -> list[str]:
    from ...config.settings import combo_label

    lines = []
    if status.challenger:
        lines.append(f"  challenger  {combo_label(status.challenger)}")
    if found := status.comparison:
        lines.append(f"              {found.summary}")
    if canary := status.canary:
        lines.append(f"  canary      {canary.counted} of {canary.needed} sessions")
        lines += [f"    it        {_served(canary)}", f"    champion  {_served(canary.champion)}"]
    if test := status.live_test:
        lines += [f"  live test   {combo_label(test.combo)}", f"              {test.summary}"]
        if test.ramp_share:
            lines.append(f"              `guard.ramp` gives it {test.ramp_share:.0%} of new sessions.")
    if watch := status.feedback_watch:
        lines.append(f"  feedback    {watch.summary}")
    lines += [f"  barred      {combo_label(combo)}" for combo in status.barred]
    if status.regressions:
        lines.append(f"  regression  {', '.join(status.regressions)}")
    return lines


def _judge_lines(judge: "JudgeStatus") -> list[str]:
    from ...config.settings import combo_label
    from ...config.words import counted

    def ranged(share: "Interval") -> str:
        return f"{share.mean:.0%} ({share.low:.0%} to {share.high:.0%})"

    both = judge.agreement
    agrees = f"; agrees with feedback in {both.same_side:.0%} of {both.sessions}" if both.sessions else ""
    lines = [f"  judge       ${judge.spent_today_usd:.4f} of ${judge.daily_budget_usd:g} today{agrees}"]
    if check := judge.against_labels:
        kappa = f", kappa {check.kappa.mean:z.2f}" if check.kappa else ""
        lines.append(f"              agrees with labels in {ranged(check.agreement)} of {check.sessions}{kappa}")
    for each in judge.combos[:_CORRECTED_SHOWN]:
        labels = counted(each.labels, "label")
        lines.append(f"  corrected   {ranged(each.corrected_score)} by {labels}: {combo_label(each.combo)}")
    return lines


def _guardrail_lines(guardrail: "GuardrailStatus") -> list[str]:
    from ...config.words import counted

    regressed = "; the champion has REGRESSED" if guardrail.regressed else ""
    lines = [f"  guardrail   {guardrail.name}, with a max_drop of {guardrail.max_drop:g}{regressed}"]
    for label, side in {"champion": guardrail.champion, "challenger": guardrail.challenger}.items():
        if side:
            means = {"live session": side.live, "eval item": side.eval}
            found = [f"{each.mean:.1%} in {counted(each.count, unit)}" for unit, each in means.items() if each.count]
            lines.append(f"    {label:<12}{', '.join(found) or 'no scores yet'}")
    return lines


def _served(side: "CanarySide") -> str:
    if not side.sessions:
        return "no session yet"
    score = f" at {side.score:.1%}" if side.scored else ""
    return f"{side.sessions} served, {side.scored} scored{score}, {side.error_rate:.1%} with errors"


def search_text(search: "SearchStatus") -> str:
    if search.queue_position:
        return f"number {search.queue_position} in the queue, as `limits.searches` others are running"
    saved = f", ${search.saved_usd:.4f} saved by reusing calls" if search.reused_calls else ""
    return f"{search.trials} trials, ${search.spent_usd:.4f} of ${search.budget_usd:g}{saved}"


def _quoted(text: str) -> str:
    """Marks the later lines of a text, so that what an agent wrote cannot pass for rolecast's own output."""
    return printable(text).replace("\n", "\n      | ")


def _show(status: "AgentStatus", events: list["EventEntry"]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    from ...config.settings import combo_label
    from ...controller.rollout.orders import event_text

    print(status_text(status))
    if status.judge:
        print("\n".join(_judge_lines(status.judge)))
    if status.shadow:
        print(f"  shadow      {_quoted(status.shadow)}")
    if status.cache_hit_rate is not None:
        saved = status.cache_saved_usd
        effect = f"saved ${saved:.4f}" if saved >= 0 else f"its writes cost ${-saved:.4f} more than it saved"
        print(f"  cache       {status.cache_hit_rate:.1%} of live prompt tokens read from it; {effect}")
    print(f"  outlook     {status.outlook.summary}", end="\n\n")
    if status.combos:
        titles = ("sessions", "failed", "scored", "score", "$/session", "latency")
        figures = (Column(title, justify="right") for title in titles)
        table = Table(Column("live traffic", overflow="fold"), *figures, box=None, padding=(0, 0, 0, 2))
        for row in status.combos:
            score = "-" if row.score is None else f"{row.score:.1%}"
            cost, latency = f"{row.cost_usd:.6f}", f"{row.latency_s:.2f} s"
            table.add_row(
                combo_label(row.combo), *map(str, (row.sessions, row.failed, row.scored)), score, cost, latency
            )
        Console(markup=False, highlight=False, emoji=False).print(table)
        print("  These are the latest sessions, at today's prices. `rolecast spend` has what was billed.")
    else:
        print(
            "  No live session yet with the models as they are now. Calls count when they carry an X-Session-Id header."
        )
    print()
    if status.last_order and status.last_order not in events:
        events = [status.last_order, *events]
    for event in events:
        print(f"  {event.at[:19].replace('T', ' ')} UTC  {_quoted(event_text(event.detail))}")
