"""`rolecast dataset`: its options, and the reading of the sessions that become eval items."""

import time
from pathlib import Path
from typing import Annotated

import typer

from ....config.errors import InputError, not_a_segment, suggest
from ...options import DEFAULT_CONFIG, AgentArgument, ConfigOption, one_agent, printable

_FROM = "Only sessions that began on this UTC day, as 2026-01-31, or in this month, or later."
_TO = "Only sessions that began on this UTC day, or in this month, or earlier."
_ROLE = "Take the input from this role's first call, and the answer from its last. Default: the whole session's."
_CONVERSATIONS = "Keep all of the user's turns and the tools' results, and read imported sessions too."
_OUTPUT = "A JSON Lines file, which is added to. Default: standard output."


def dataset(
    agent: AgentArgument = None,
    min_score: Annotated[float | None, typer.Option(help="Only sessions that scored at least this.")] = None,
    max_score: Annotated[float | None, typer.Option(help="Only sessions that scored at most this.")] = None,
    segment: Annotated[str | None, typer.Option(help="Only this segment's sessions.")] = None,
    since: Annotated[str | None, typer.Option("--from", metavar="DATE", help=_FROM)] = None,
    until: Annotated[str | None, typer.Option("--to", metavar="DATE", help=_TO)] = None,
    role: Annotated[str | None, typer.Option(help=_ROLE)] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many items, the newest.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help=_OUTPUT)] = None,
    conversations: Annotated[bool, typer.Option("--conversations", help=_CONVERSATIONS)] = False,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Turn stored live sessions into eval items, in JSON Lines. It needs no running gateway."""
    from calendar import timegm

    from ....config.load import load
    from ....controller.api.spending import spend_query
    from ....controller.jobs.prices import stored_prices
    from ....store.db.schema import open_to_read
    from ....store.queries.spend import DAY_S
    from ....store.queries.transcripts import TranscriptFilter
    from .file import write_items

    for flag, score in (("--min-score", min_score), ("--max-score", max_score)):
        if score is not None and not 0 <= score <= 1:
            raise InputError(f"{flag} must be from 0 to 1, as scores are, and not {score:g}.")
    if min_score is not None and max_score is not None and min_score > max_score:
        raise InputError("--min-score is above --max-score, so no session could match. Swap them.")
    days = spend_query(since or "1970-01", until or "9999-12", None, (), 0)
    settings = load(config, stored_prices)
    name = one_agent(agent, settings.agents)
    spec = settings.agents[name]
    if role is not None and role not in spec.roles:
        raise InputError(f"'{role}' is not a role of {name}. {suggest(role, spec.roles)}")
    if segment is not None and spec.segment_named(segment) is None:
        raise InputError(not_a_segment(segment, spec.segments))
    span = timegm(days.first.timetuple()), timegm(days.last.timetuple()) + DAY_S
    choice = TranscriptFilter(
        name, spec.objective.source, *span, min_score, max_score, spec.segment_named(segment), role
    )
    with open_to_read(settings.database) as database:
        path = None if output == Path("-") else output
        told = write_items(database, settings, choice, conversations, limit, path, time.time())
    typer.echo(printable("\n".join(told)), err=True)
