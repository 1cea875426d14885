"""`rolecast import`: its options, and the steps from files to stored sessions."""

import time
from pathlib import Path
from typing import Annotated

import typer

from ....config.errors import InputError
from ...options import DEFAULT_CONFIG, ConfigOption, one_agent, printable

_FILES = "Chat-message JSON Lines, or Langfuse, LangSmith or OTLP GenAI files. They may be gzipped."
_ROLE = "Calls of this span, agent or model name have this role. `*` is a wildcard. May be repeated."
_SKIP = "Leave out the calls of this span, agent or model name. May be repeated."
_SCORE = (
    "The field, score or feedback key that is a session's score. Default: a usual one, such as `score` or `reward`."
)
_SCALE = "The score's worst and best value, as 1:5. Default: 0:1."
_SYSTEM = "The system prompt of calls that were stored without one. NAME is a role or a model. May be repeated."
_TOOLS = "A JSON list of tools, for calls that were stored without. Default: inferred from the calls. May be repeated."
_LIMIT = "At most this many sessions, the newest. Default: the agent's `shadow.sessions`."


def import_sessions(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help=_FILES)],
    agent: Annotated[str | None, typer.Option(help="Needed if the config has several agents.")] = None,
    role: Annotated[list[str] | None, typer.Option(metavar="NAME=ROLE", help=_ROLE)] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_SKIP)] = None,
    score: Annotated[str | None, typer.Option(metavar="NAME", help=_SCORE)] = None,
    scale: Annotated[str | None, typer.Option(metavar="WORST:BEST", help=_SCALE)] = None,
    system: Annotated[list[str] | None, typer.Option(metavar="[NAME=]FILE", help=_SYSTEM)] = None,
    tools: Annotated[list[str] | None, typer.Option(metavar="[NAME=]FILE", help=_TOOLS)] = None,
    limit: Annotated[int | None, typer.Option(min=1, help=_LIMIT)] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be imported, and store nothing.")] = False,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Import past sessions from other tools, for shadow runs. It needs no running gateway."""
    from contextlib import closing
    from tempfile import TemporaryFile

    from ....config.load import load
    from ....config.schema import Shadow
    from ....config.secrets import hide, provider_keys
    from ....controller.jobs.prices import stored_prices
    from ....evaluator.imports.history import History
    from ....evaluator.imports.roles import RoleFinder
    from ....evaluator.imports.scores import session_scores
    from ....evaluator.imports.sessions import Options, Selection
    from ....store.db.schema import open_database, open_to_read
    from ....store.imported_sessions import import_changes, store_imports
    from . import arguments, summary

    settings = load(config, stored_prices)
    if agent is None and len(settings.agents) > 1:
        raise InputError(f"Name the agent with --agent: {', '.join(settings.agents)}.")
    name = one_agent(agent, settings.agents)
    spec, keys = settings.agents[name], provider_keys(settings)
    if settings.traces.content == "none":
        raise InputError(
            "`traces.content` is `none`, so no prompt or reply may be stored, and an import stores them. "
            "Set it to `judged` or `all` first."
        )
    roles, ends = RoleFinder(name, spec, arguments.roles(role or [], name, spec)), arguments.scale(scale)
    limit = limit or (spec.shadow or Shadow(budget_usd=0)).sessions
    options = Options(limit, skip or (), arguments.prompts(system or []), arguments.tools(tools or []))
    with TemporaryFile() as spool:
        history = History(spool)
        for file in files:
            history.read(file)
        selection = Selection(history, roles, options)
    scores = session_scores(history.scores(), selection.found, score, ends)
    notes = [*history.notes, *summary.omissions(selection, options, roles)]
    if not selection.kept:
        raise InputError(hide("\n".join([summary.nothing_found(selection, name, spec), *notes]), keys))
    now = time.time()
    imports = selection.imports(name, spec.version, scores.by_session, keys, now)
    if dry_run:
        with open_to_read(settings.database) as database:
            changes = import_changes(database, name, imports)
    else:
        with closing(open_database(settings.database)) as database:
            changes = store_imports(database, name, imports, now)
    lines = [
        *summary.outcome(history, selection, changes, name, dry_run),
        *summary.scoring(selection, scores),
        *summary.additions(selection, options, spec),
        *notes,
        summary.next_step(settings, name, dry_run),
    ]
    typer.echo(printable(hide("\n".join(lines), keys)))
