"""Reads and writes YAML. Reading remembers the line of every key, so that an error can name it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from .checks.yaml_lint import likely_typos
from .errors import ConfigError, Problem
from .text import most_unpacked, unfenced

Lines = dict[tuple[str, ...], int]
INVALID = (YAMLError, RecursionError, TypeError, ValueError, LookupError, OverflowError, AssertionError)
"""What ruamel.yaml raises for bad text. It has no error of its own for a wrong tag, escape or version."""
_NODE_BYTES = 200
"""About what one value takes in memory, besides its text."""
# Text that was copied from a page has these where it seems to have a space, or nothing.
_SPACES = str.maketrans("\u00a0\u2007\u202f", "   ", "\u200b\ufeff")


class _Constructor(SafeConstructor):
    """Builds values from YAML, leaving dates as text: `version: 2026-12-01` is a label."""


_Constructor.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


def parse(path: Path, text: str) -> tuple[Any, Lines]:
    text = unfenced(text.translate(_SPACES))
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    lines: Lines = {}
    try:
        root = yaml.compose(text)
        if root is None:
            raise ConfigError(path, [Problem((), "the file is empty. It needs `models` and `agents`.", 1)])
        check_aliases([root], len(text))
        if problems := _walk(root, (), lines):
            raise ConfigError(path, problems)
        return yaml.constructor.construct_document(root), lines
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        opened = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
        advice = advice_for(error, text)
        line = min(mark.line + 1, len(text.splitlines())) if mark else None
        raise ConfigError(path, [Problem((), f"not valid YAML: {error.problem}{opened}. {advice}", line)]) from None
    except ConfigError:
        raise
    except INVALID as error:
        raise ConfigError(path, [Problem((), f"not valid YAML: {cause_of(error)}.")]) from None


def check_aliases(roots: Iterable[Node], size: int) -> None:
    """Raises a YAML error if aliases make a text of this size far larger, as nine short lines can."""
    most, sizes = most_unpacked(size), dict[Node, int]()

    def size_of(node: Node) -> int:
        if node not in sizes:
            sizes[node] = most + 1  # Holds for a node that contains itself.
            if isinstance(node, ScalarNode):
                sizes[node] = _NODE_BYTES + len(node.value)
            else:
                children = chain.from_iterable(node.value) if isinstance(node, MappingNode) else node.value
                sizes[node] = _NODE_BYTES + sum(map(size_of, children))
        return sizes[node]

    if sum(map(size_of, roots)) > most:
        raise YAMLError(f"its aliases (*name) expand to more than {most >> 20} MiB. Use fewer of them")


def cause_of(error: Exception) -> str:
    """Words one of the `INVALID` errors that names no line."""
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    if isinstance(error, LookupError | OverflowError) or not str(error):
        return "a value does not fit its tag (!!name), or has a wrong escape. Put it in single quotes"
    return str(error).splitlines()[0]


def advice_for(error: MarkedYAMLError, text: str) -> str:
    """The likeliest fix."""
    mark, problem = error.problem_mark or error.context_mark, str(error.problem)
    line = "".join(text.split("\n")[mark.line : mark.line + 1]) if mark else ""
    if re.search("(?m)^[ -]*(\\w+:)?\u00a0", text):
        return "The file has a no-break space after a key or in its indentation. Type a plain space there."
    if "\t" in line:
        return "Use spaces, not tabs."
    if line.lstrip().startswith("```"):
        return "Remove the Markdown fence, and any text outside it."
    if any(quote in line for quote in "“”„‘"):
        return 'Type straight quotes (") in place of the curly ones.'
    if "escape" in problem:
        return "In double quotes a backslash starts an escape. Use single quotes, or / in a path."
    return "Check the indentation, brackets and quotes there."


def _walk(node: Node, key: tuple[str, ...], lines: Lines) -> list[Problem]:
    if problems := list(likely_typos(node, key)):
        return problems
    if isinstance(node, SequenceNode):
        for index, child in enumerate(node.value):
            lines[(*key, str(index))] = child.start_mark.line + 1
            problems += _walk(child, (*key, str(index)), lines)
    elif isinstance(node, MappingNode):
        for name, child in node.value:
            here, line = (*key, str(name.value)), name.start_mark.line + 1
            problems += likely_typos(name, key) if isinstance(name, ScalarNode) else []
            if here in lines:
                problems.append(Problem(here, f"already given on line {lines[here]}. Keep one of the two.", line))
                continue
            if name.value == "version" and len(key) == 2 and isinstance(child, ScalarNode) and child.value:
                child.tag = "tag:yaml.org,2002:str"  # Versions 1.1 and 1.10 differ.
            lines[here] = line
            problems += _walk(child, here, lines)
    return problems


def located(path: Path, lines: Mapping[tuple[str, ...], int], problems: Iterable[Problem]) -> ConfigError:
    """An error that gives each problem the line of its key, or of the nearest key above it."""

    def line_of(key: tuple[str | int, ...]) -> int:
        parts = tuple(str(part) for part in key)
        return next((lines[parts[:end]] for end in range(len(parts), 0, -1) if parts[:end] in lines), 1)

    return ConfigError(path, [replace(problem, line=line_of(problem.key)) for problem in problems])


def yaml_text(value: Any, width: int = 120) -> str:
    """YAML for people and other programs to read, with its keys in their given order."""
    yaml, text = YAML(typ="safe", pure=True), StringIO()
    yaml.version = (1, 1)  # Quotes `no` and `on`, which readers of that version would take for booleans.
    yaml.default_flow_style, yaml.width = False, width
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(value, text)
    return text.getvalue().removeprefix("%YAML 1.1\n---\n")
