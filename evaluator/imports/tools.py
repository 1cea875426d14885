"""Tools' schemas in the form of Chat Completions: converted from another form, or inferred from calls. No I/O."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ...router.protocols.base import Json
from ...router.protocols.reading import picked
from ..datasets.formats.nesting import is_too_deep
from .forms import RESPONSES
from .spans import fields_of, first

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}
_SCHEMAS = ("parameters", "input_schema", "inputSchema")


def chat_tools(tools: Iterable[Any]) -> list[Json]:
    """From any protocol's form, or MCP's. Raises `Untranslatable` for a tool that only its vendor can run."""
    converted = []
    for tool in map(fields_of, tools):
        function = fields_of(tool.get("function")) or tool
        if tool.get("type", "function") == "function" or "input_schema" in tool:
            schema = fields_of(first(function, *_SCHEMAS)) or {"type": "object", "properties": {}}
            described = {"name": function["name"]} | picked(function, "description", "strict")
            converted.append({"type": "function", "function": described | {"parameters": schema}})
        else:
            converted += RESPONSES.to_pivot({"model": "", "tools": [tool]}, 0)[0].get("tools", [])
    return converted


def inferred_tools(replies: Iterable[Json]) -> list[Json]:
    """A schema for each tool that the replies call, which all their arguments fit."""
    seen: dict[str, list[Json]] = defaultdict(list)
    for reply in replies:
        for call in reply.get("tool_calls", []):
            arguments = fields_of(call["function"]["arguments"])
            seen[call["function"]["name"]].append({} if is_too_deep(arguments) else arguments)
    return [
        {"type": "function", "function": {"name": name, "parameters": _schema(seen[name])}} for name in sorted(seen)
    ]


def _schema(values: list[Any]) -> Json:
    kinds = {_TYPES[type(value)] for value in values if value is not None}
    kinds -= {"integer"} if "number" in kinds else set()
    if len(kinds) > 1:
        by_kind = ([value for value in values if _TYPES.get(type(value)) == kind] for kind in sorted(kinds))
        return {"anyOf": [_schema(each) for each in by_kind]}
    values = [value for value in values if value is not None]
    if kinds == {"array"}:
        return {"type": "array", "items": _schema([item for value in values for item in value])}
    if kinds != {"object"}:
        return {"type": next(iter(kinds), "string")}
    fields: dict[str, list[Any]] = defaultdict(list)
    for value in values:
        for name, field in value.items():
            fields[name].append(field)
    properties = {name: _schema(fields[name]) for name in sorted(fields)}
    required = [name for name in properties if len(fields[name]) == len(values) and None not in fields[name]]
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})
