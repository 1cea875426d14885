"""Writes the reference parts of docs/ from the code. With --check, fails if they are out of date."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args, get_origin

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from rolecast.cli.main import app
from rolecast.config.schema import File
from rolecast.config.values import as_seconds

MARK = "<!-- The rest of this page is written by `make docs`. -->\n"


def section_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(section_in, get_args(annotation))), None)


def default_of(field: FieldInfo) -> str:
    value = field.default
    if field.is_required():
        return "required"
    if value in (None, "", {}, ()) or isinstance(value, BaseModel):
        return ""
    if value and any(getattr(rule, "func", None) is as_seconds for rule in field.metadata):
        unit, size = next(pair for pair in (("d", 86400), ("h", 3600), ("m", 60), ("s", 1)) if value % pair[1] == 0)
        return f"`{value // size}{unit}`"
    return f"`{str(value).lower() if isinstance(value, bool) else value}`"


def config_reference(section: type[BaseModel] = File, path: str = "") -> Iterator[str]:
    yield f"\n### {f'`{path}`' if path else 'Top level'}\n\n| Key | Default | Meaning |\n|---|---|---|\n"
    for key, field in section.model_fields.items():
        yield f"| `{key}` | {default_of(field)} | {' '.join((field.description or '').split())} |\n"
    for key, field in section.model_fields.items():
        if inner := section_in(field.annotation):
            named = ".<name>" if get_origin(field.annotation) is dict else ""
            yield from config_reference(inner, f"{path}.{key}{named}".lstrip("."))


def command_reference() -> Iterator[str]:
    group: Any = typer.main.get_command(app)
    for name, command in group.commands.items():
        context = command.context_class(command, info_name=f"rolecast {name}", terminal_width=110)
        yield f"\n## {name}\n\n```\n{command.get_help(context)}\n```\n"


def main() -> None:
    for name, reference in (("configuration.md", config_reference()), ("commands.md", command_reference())):
        page = Path(__file__).with_name(name)
        current = page.read_text(encoding="utf-8")
        fresh = current.partition(MARK)[0] + MARK + "".join(reference)
        if "--check" in sys.argv and fresh != current:
            sys.exit(f"docs/{name} does not match the code. Run `make docs`.")
        if fresh != current:
            page.write_text(fresh, encoding="utf-8")


if __name__ == "__main__":
    main()
