"""Reads the options of `rolecast export`, and writes its output once or keeps it current."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ....config.errors import InputError
from ....store.errors import Unavailable
from ...options import DEFAULT_CONFIG, AgentArgument, ConfigOption, printable

_WATCH_S = 2.0


class Format(StrEnum):
    """The values of --format."""

    yaml = "yaml"
    json = "json"
    env = "env"
    agents_md = "agents-md"
    table = "table"


_BY_ENDING = {
    "yaml": Format.yaml,
    "yml": Format.yaml,
    "json": Format.json,
    "env": Format.env,
    "sh": Format.env,
    "md": Format.agents_md,
    "csv": Format.table,
}


def export(
    agent: AgentArgument = None,
    form: Annotated[
        Format | None, typer.Option("--format", help="Default: what the output's name implies, or else yaml.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file. Default: standard output, or AGENTS.md.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit with 1 if the file is stale.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Keep the file current until interrupted.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite a file that is not an earlier export.")] = False,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Write the champion, or the eval trials, to a file. It needs no running gateway."""
    from ...files import file_content, write_file
    from .exporter import Exporter

    to_terminal = output == Path("-") or (output is None and form != Format.agents_md)
    form = form or (Format.yaml if output is None or to_terminal else _format_of(output))
    path = None if to_terminal else output or Path("AGENTS.md")
    if form == Format.table and path and path.suffix.lower() in (".xlsx", ".xls", ".tsv"):
        raise InputError(f"An exported table is CSV. Name the file {path.with_suffix('.csv')}.")
    if check and watch:
        raise InputError("--check looks once, and --watch keeps writing. Give one or the other.")
    if path is None and (check or watch):
        raise InputError(f"--{'check' if check else 'watch'} needs a file. Name it with --output.")
    exporter = Exporter(config, agent, form, path, _tell)
    if path is None:
        content = exporter.content(b"")
        if sys.stdout.isatty():
            content = printable(content.decode().replace("\r\n", "\n")).encode()
        sys.stdout.buffer.write(content)
        return

    def update() -> bool:
        """Whether the file was stale."""
        old = file_content(path)
        if (new := exporter.content(old)) != old and not check:
            if not force:
                exporter.check_replaceable(old)
            write_file(path, new)
            _tell(f"Wrote {path}.")
        return new != old

    if not update():
        _tell(f"{path} is current.")
    elif check:
        _tell(f"{path} is stale. Run this again without --check.")
        raise typer.Exit(1)
    if watch:
        with suppress(KeyboardInterrupt):
            _keep_up(update)


def _format_of(output: Path) -> Format:
    name = output.name.lower()
    if form := _BY_ENDING.get(name.rpartition(".")[2]) or (Format.env if name.startswith(".env") else None):
        return form
    raise InputError(f"The name {output.name} does not say which format it is. Give --format: {', '.join(Format)}.")


def _keep_up(update: Callable[[], object]) -> None:
    """A file that is half edited, or a database that is down, is told of once and waited for."""
    last = None
    while True:
        time.sleep(_WATCH_S)
        try:
            update()
            last = None
        except (InputError, Unavailable) as error:
            if str(error) != last:
                _tell(f"Waiting: {error}")
            last = str(error)


def _tell(message: str) -> None:
    typer.echo(printable(message), err=True)
