"""Defines the `rolecast gate` command, its options and its exit status."""

import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ...failures import no_traceback
from ...options import DEFAULT_CONFIG, AgentArgument, ConfigOption, HostOption, JsonOption, PortOption

_STATUS = {"passed": 0, "regressed": 1, "unmeasured": 2}
_SAVE = "Write this run as a baseline. With --baseline, it is written only if nothing regressed."
_COMBO = "Run this combo and not the champion, as ROLE=MODEL,ROLE=MODEL."
_DROP = "The smallest drop in the score that counts as a regression."
_COST = "The smallest rise in cost that counts, as a share of the baseline's. `inf` turns the check off."
_LATENCY = "The same for the time spent in model calls. A rise of under 0.25 s never counts."


def gate(
    agent: AgentArgument = None,
    config: ConfigOption = DEFAULT_CONFIG,
    baseline: Annotated[Path | None, typer.Option(help="The baseline to compare with.")] = None,
    save: Annotated[Path | None, typer.Option(help=_SAVE)] = None,
    combo: Annotated[str | None, typer.Option(help=_COMBO)] = None,
    markdown: Annotated[Path | None, typer.Option(help="Write a report for a pull request to this file.")] = None,
    junit: Annotated[Path | None, typer.Option(help="Write JUnit XML to this file.")] = None,
    max_drop: Annotated[float, typer.Option(min=0, max=1, help=_DROP)] = 0.02,
    max_cost_rise: Annotated[float, typer.Option(min=0, help=_COST)] = 0.2,
    max_latency_rise: Annotated[float, typer.Option(min=0, help=_LATENCY)] = 0.75,
    budget_usd: Annotated[
        float | None, typer.Option(min=0, help="The most to spend. Default: `eval.budget_usd`.")
    ] = None,
    host: HostOption = "127.0.0.1",
    port: PortOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check in CI that a change has not made the agent worse.

    It runs the champion afresh on the eval set, and compares the results with a saved baseline.

    It spends money and runs the agent's tools. It needs no running gateway, and leaves the database as it is.
    The exit status is 0 if nothing regressed, 1 on a regression, and 2 if it could not measure.
    """
    status, reports = _STATUS["unmeasured"], None
    try:
        with no_traceback():
            from ....evaluator.gate.checks import Thresholds
            from .reports import Reports

            reports = Reports(markdown, junit, as_json, inputs=(config, baseline, save))

            from .measure import GateRequest, measure

            thresholds = Thresholds(max_drop, max_cost_rise, max_latency_rise)
            outcome = measure(GateRequest(config, agent, baseline, save, combo, thresholds, budget_usd, host, port))
            reports.write(outcome)
            status = _STATUS[outcome.verdict]
    except (SystemExit, Exception) as ending:  # Their own status would be 0 or 1, and pass for a verdict.
        if not isinstance(ending, SystemExit):
            traceback.print_exc()
        message = getattr(ending, "code", None)
        problem = message if isinstance(message, str) else "The run was stopped before its end."
        status = _STATUS["unmeasured"]
        with suppress(Exception):
            print(problem, file=sys.stderr)
            if reports:
                reports.write_failure(agent, problem)
    raise typer.Exit(status)
