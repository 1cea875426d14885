"""`rolecast select`."""

import sys
import time
from functools import partial
from typing import TYPE_CHECKING, Any

import typer

from ...config.errors import InputError
from ..options import DEFAULT_CONFIG, AgentArgument, ConfigOption, JsonOption, one_agent, print_json
from .status import search_text, status_text
from .steer import ReasonOption, order_by_user

if TYPE_CHECKING:
    from concurrent.futures import Future

    from ...controller.api.status.agent import AgentStatus
    from ..progress import Progress
    from ..server.server import Server

_STOPPED = "The search was stopped before its end. Its trials are kept: run this again to go on."
_NEXT = {
    "canary": "The challenger passed. `rolecast serve` promotes it after its canary.",
    "awaiting_approval": "The challenger awaits approval: `rolecast promote{option}` gives it.",
}


def select(
    agent: AgentArgument = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
    reason: ReasonOption = None,
) -> None:
    """Search an agent's eval set now, and wait for the result. This spends money and runs the agent's tools.

    A gateway that runs on the same database does the work. If there is none, one is started for the search.
    A regression is printed, but leaves the exit status at 0. To fail a build on one, use `rolecast gate`.
    """
    from concurrent.futures import ThreadPoolExecutor

    import msgspec

    from ...controller.api.commands import OperatorCommand, carry_out
    from ...controller.api.status.agent import agent_status
    from ...controller.runtime.configuration import log_warnings, prepare
    from ...controller.runtime.state_store import change_state
    from ...store.plans import load_events
    from ..failed_calls import explaining_failed_calls
    from ..interruption import interruptible
    from ..progress import Progress
    from ..server.server import Server

    order, configuration = order_by_user(reason), prepare(config)
    log_warnings(configuration)
    settings = configuration.settings
    name = one_agent(agent, settings.agents)
    if settings.agents[name].eval is None:
        raise InputError(f"Agent '{name}' has no eval set to search with. Add `eval` to it in the config.")
    server = Server(configuration, "127.0.0.1", 0, only=name)
    seen = max((event.id for event in load_events(server.database, name, last=1)), default=0)
    change = partial(change_state, server.database, settings, name, time.time())
    print(*carry_out(OperatorCommand("reselect"), server.database, change, order).effects, file=sys.stderr)
    with (
        Progress("Starting") as shown,
        explaining_failed_calls(server.gateway, shown.say),
        ThreadPoolExecutor(1) as thread,
        interruptible(),
    ):
        serving = thread.submit(server.run)
        try:
            findings = _follow(server, name, seen, serving, shown)
        finally:
            server.should_exit = True
    serving.result()
    view = agent_status(server.database, settings, name, time.time())
    if findings is None:
        gone = [each.message for each in view.model_warnings if each.kind == "gone" and each.in_service]
        raise InputError(" ".join(gone) or _STOPPED)
    if as_json:
        print_json(msgspec.to_builtins(view) | {"best": findings["best"], "findings": findings})
    else:
        print(f"\n{status_text(view)}\n\n{_next_steps(view)}".rstrip())
    if findings["best"] is None or findings.get("flaw"):
        raise typer.Exit(1)


def _next_steps(view: "AgentStatus") -> str:
    rollouts = [("", "", view), *((f"{name}: ", f" --segment {name}", its) for name, its in view.segments.items())]
    waiting = (each for each in rollouts if each[2].phase in _NEXT)
    regressions = [
        f"REGRESSION. {each.message}" for each in view.problems if each.kind == "regression" and not each.segment
    ]
    return "\n".join(
        [*regressions, *(where + _NEXT[its.phase].format(option=option) for where, option, its in waiting)]
    )


def _follow(
    server: "Server", name: str, seen: int, serving: "Future[None]", shown: "Progress"
) -> dict[str, Any] | None:
    """Prints events as they happen, and returns the detail of the one that ends the search."""
    from ...controller.api.status.agent import agent_status
    from ...store.plans import load_events

    findings = None
    try:
        while not serving.done():
            view = agent_status(server.database, server.gateway.settings, name, time.time())
            for event in load_events(server.database, name, after=seen):
                seen = event.id
                findings = event.detail if event.kind == "search_finished" else findings
                shown.say(event.detail["message"])
            if view.phase != "searching":
                break
            if search := view.search:
                budget = search.budget_usd
                shown.update(search_text(search), search.spent_usd / budget if budget else None)
            time.sleep(0.3)
    except KeyboardInterrupt:
        shown.say("Stopping. The trials so far are kept, and the search goes on with the next `select` or `serve`.")
        raise
    return findings
