"""Fits a request's tools, and gives those that were renamed their own names back in the reply."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

import msgspec

from .draft import Draft
from .rules import ModelRules
from .schemas import is_strict_for_openai, with_object_root
from .vendors import VendorRules

Json = dict[str, Any]
ToolFitter = Callable[[Draft, VendorRules, Json], Json]
"""Fits one tool. It returns an equal one if nothing must change."""

_HASH_LENGTH = 8
_STRICTEST = VendorRules(longest_tool_name=64)
_MOST_CACHED, _LARGEST_CACHED, _ALL_CACHED = 64, 500_000, 4_000_000
_NAME_FIELD = re.compile(rb'("name"\s*:\s*)"([\w-]+)"')


class _FittedTools(NamedTuple):
    """What fitting made of one list of tools."""

    given: msgspec.Raw
    fitted: msgspec.Raw | None
    names: Mapping[str, str]
    notes: list[str]


_cache: dict[tuple[ToolFitter, VendorRules, int], _FittedTools] = {}


def fit_tools(draft: Draft, vendor: VendorRules, fit_tool: ToolFitter) -> None:
    """An agent sends the same tools with every call, so the result is kept, and found by comparing their bytes."""
    if vendor.longest_tool_name is None or (given := draft.encoded("tools")) is None:
        return
    key = (fit_tool, vendor, len(given))
    if (found := _cache.get(key)) is None or found.given != given:
        apart = Draft({"tools": given}, draft.model, {})
        tools = apart.get("tools")
        if isinstance(tools, list):
            fitted = [fit_tool(apart, vendor, tool) if isinstance(tool, dict) else tool for tool in tools]
            if apart.notes:
                apart.set("tools", fitted)
        found = _FittedTools(given.copy(), apart.encoded("tools") if apart.notes else None, apart.names, apart.notes)
        if len(given) <= _LARGEST_CACHED:
            if len(_cache) >= _MOST_CACHED or sum(len(each.given) for each in _cache.values()) > _ALL_CACHED:
                _cache.clear()
            _cache[key] = found
    if found.fitted is not None:
        draft.set_encoded({"tools": found.fitted})
        draft.names = found.names
        draft.notes += found.notes


def accepted_name(name: str, vendor: VendorRules) -> str:
    """The name itself if the vendor takes it. Otherwise it ends in a hash, so that it is unique and never varies."""
    longest = vendor.longest_tool_name
    if longest is None or (len(name) <= longest and re.fullmatch(vendor.tool_name_pattern, name)):
        return name
    cleaned = re.sub(r"[^a-zA-Z0-9_-]", "_", name)
    cleaned = cleaned if cleaned[:1].isalpha() else f"_{cleaned}"
    digest = hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[:_HASH_LENGTH]
    if len(cleaned) > (room := longest - _HASH_LENGTH - 1):  # The end of a prefixed name says what the tool does.
        cleaned = cleaned[: room // 3] + cleaned[room // 3 - room :]
    return f"{cleaned}_{digest}"


def with_accepted_name(draft: Draft, vendor: VendorRules, tool: Json) -> Json:
    if not isinstance(name := tool.get("name"), str) or not name or (accepted := accepted_name(name, vendor)) == name:
        return tool
    draft.names = {**draft.names, name: accepted}
    draft.note("tools.name", "renamed")
    return tool | {"name": accepted}


def fit_function(draft: Draft, vendor: VendorRules, function: Json) -> Json:
    """Fits a function as OpenAI's protocols declare one."""
    function, schema = with_accepted_name(draft, vendor, function), function.get("parameters")
    if vendor.checks_like_openai and function.get("strict") and not is_strict_for_openai(schema):
        draft.note("tools.strict", "disabled")
        function = function | {"strict": False}
        if (rooted := with_object_root(schema)) is not schema:
            function["parameters"] = rooted
    return function


def fit_output_schema(draft: Draft, rules: ModelRules, wanted: Json, setting: str) -> Json:
    """Fits a reply's schema as OpenAI's protocols declare one. The same object if nothing must change."""
    if not rules.vendor.checks_like_openai:
        return wanted
    name = wanted.get("name")
    if (accepted := accepted_name(name, rules.vendor) if name and isinstance(name, str) else "response") != name:
        draft.note(f"{setting}.name", "adapted")
        wanted = wanted | {"name": accepted}
    if wanted.get("strict") and not is_strict_for_openai(wanted.get("schema")):
        draft.note(f"{setting}.strict", "disabled")
        wanted = wanted | {"strict": False}
    return wanted


def rename_in(draft: Draft, field: str, references: Callable[[Any], Iterable[Any]]) -> None:
    """Renames tools where a field refers to them. `references` finds the objects in it that have a tool's `name`."""
    value = deepcopy(draft.get(field)) if field in draft.params else draft.get(field)
    for each in references(value):
        if isinstance(each, dict) and isinstance(name := each.get("name"), str) and name in draft.names:
            each["name"] = draft.names[name]
            draft.set(field, value)


def mend_names(
    draft: Draft, fit: Callable[[Draft, VendorRules], None], field: str, calls: Callable[[Any], Iterable[Json]]
) -> bool:
    """Gives every tool a name that all vendors take, also where only the history in `field` has it.

    That means decoding the whole history, so it is done only after a provider has refused a name. `fit` fits the tools
    that are offered, and `calls` finds the history's calls. False if nothing had to change.
    """
    before = draft.fields()
    if not draft.names:
        fit(draft, _STRICTEST)
    history = deepcopy(draft.get(field))
    for call in calls(history):
        if isinstance(name := call.get("name"), str) and name:
            call["name"] = accepted_name(name, _STRICTEST)
    if history != draft.get(field):
        draft.set(field, history)
        draft.note("tools.name", "renamed")
    return draft.fields() != before


def name_restorer(names: Mapping[str, str]) -> Callable[[bytes], bytes]:
    """A function that restores the client's names in a reply, or in whole events of one.

    It leaves text and arguments alone, because quotation marks inside a JSON string are escaped.
    """
    own = {accepted.encode(): json.dumps(name).encode() for name, accepted in names.items()}
    return lambda data: _NAME_FIELD.sub(lambda found: found[1] + own[found[2]] if found[2] in own else found[0], data)
