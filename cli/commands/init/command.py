"""`rolecast init` and `rolecast schema`."""

import os
import shlex
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from ....config.errors import InputError
from ...options import DEFAULT_CONFIG, ConfigOption, printable

_FROM = "A LiteLLM proxy's config, whose models and deployments are converted."


class _Draft(NamedTuple):
    """A config that is yet to be written, with what its user is told."""

    text: str
    lines: list[str]
    steps: list[str]


def init(
    config: ConfigOption = DEFAULT_CONFIG,
    force: Annotated[bool, typer.Option("--force", help="Replace the config if it exists.")] = False,
    source: Annotated[Path | None, typer.Option("--from", metavar="FILE", help=_FROM)] = None,
) -> None:
    """Write a first config.

    It is made from the provider keys in the environment, or from a LiteLLM config. A JSON Schema for editors is written
    beside it.
    """
    from ....config.json_schema import FILE_NAME, schema_text

    if config.is_dir():
        raise InputError(f"{config} is a folder. Name a file with --config, such as {config / DEFAULT_CONFIG}.")
    if config.name == FILE_NAME:
        raise InputError(f"{FILE_NAME} is the schema's name. Give --config another, such as {DEFAULT_CONFIG}.")
    if source and source.exists() and config.exists() and source.samefile(config):
        raise InputError(f"{source} would be replaced by its own conversion. Name another file with --config.")
    option = "" if config == DEFAULT_CONFIG else f" --config {shlex.quote(str(config))}"
    draft = _converted(source, config, option) if source else _from_environment(config, option)
    if not _write(config, draft.text, force):
        raise InputError(f"{config} exists. Check it with `rolecast check`, or replace it with --force.")
    beside = config.with_name(FILE_NAME)
    wrote = f"Wrote {config}."
    if _write(beside, schema_text(), force):
        wrote = f"Wrote {config}, and {beside} for your editor."
    steps = (f"  {number}. {step}" for number, step in enumerate(draft.steps, 1))
    print(printable("\n".join([wrote, *draft.lines, "", "Next:", *steps])))


def _converted(source: Path, config: Path, option: str) -> _Draft:
    from .from_litellm.conversion import Conversion
    from .from_litellm.source import read_proxy_config
    from .from_litellm.view import config_text, steps, summary

    conversion = Conversion(read_proxy_config(source), os.environ)
    return _Draft(config_text(conversion), [*summary(conversion)], [*steps(conversion, str(config), option)])


def _from_environment(config: Path, option: str) -> _Draft:
    from .template import AGENT, KEY_VARIABLES, starter_config
    from .vendors import find_vendors

    found, notes = find_vendors(os.environ)
    lines = [f"  {one.source}: {one.strong} and {one.cheap}" for one in found] + [f"  {note}" for note in notes]
    steps = [
        f"In {config}, name your agent and its roles.",
        f"`rolecast check{option}` tries each model with a stream and a tool loop, for a few cents.",
        f"`rolecast serve{option}` starts the gateway.",
        f'In your agent, use base URL http://127.0.0.1:4100/v1, model "{AGENT}/planner" and an X-Session-Id header.',
        "With no eval set, uncomment `judge` and `shadow`. They store users' text, and send it to your providers.",
        "To weigh the combos without users, fill in `eval`. An eval runs the agent's tools for real.",
    ]
    if not found:
        lines.append(
            f"  No provider key was found, so it is only a template. These are looked for:\n    {KEY_VARIABLES}"
        )
        steps.insert(0, f"Export a key, such as OPENAI_API_KEY, and run `rolecast init --force{option}`.")
    return _Draft(starter_config(found), lines, steps)


def schema() -> None:
    """Print the config's JSON Schema, which gives editors completion."""
    from ....config.json_schema import schema_text

    print(schema_text(), end="")


def _write(path: Path, text: str, force: bool) -> bool:
    """False if the file exists, and so was left alone."""
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
        with path.open("w" if force else "x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        if isinstance(error, FileExistsError) and os.path.lexists(path):
            return False
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another place with --config.") from None
    return True
