"""Fits a Chat request to its model."""

import json
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from ...fitting.draft import Draft
from ...fitting.rules import ModelRules
from ...fitting.settings import adopt_thinking, fit_limit, fit_openai_reasoning, nearest_effort
from ...fitting.tools import fit_function, fit_output_schema, fit_tools, mend_names, rename_in
from ...fitting.turns import JSON_INSTRUCTION, may_end_with_assistant, may_hold, mentions_json, split_messages
from ...fitting.vendors import VendorRules
from ...wire import Fields, raw
from ..base import Json, an_object, objects

LIMITS = ("max_completion_tokens", "max_tokens")
OPENAI_EXTRAS = ("prompt_cache_key", "safety_identifier", "verbosity")
"""Hints that a server which has only Chat may refuse."""
_EFFORT = "reasoning_effort"
_AFTER_RESULTS = {"role": raw("assistant"), "content": raw("I have the results.")}
_NULL, _TOOL, _ASSISTANT, _DEVELOPER, _SYSTEM, _USER = map(
    raw, (None, "tool", "assistant", "developer", "system", "user")
)
_EMPTY = (_NULL, raw(""), raw([]))


def refuses_tools(rules: ModelRules, effort: Any) -> bool:
    """Whether the model takes function tools at this effort only on another endpoint."""
    effort = nearest_effort(effort, rules)
    if rules.chat_refuses_tools == "with_effort":
        return effort not in (None, "none")
    return rules.chat_refuses_tools == "while_reasoning" and rules.reasons(effort)


def fit_chat(draft: Draft, rules: ModelRules, instruct: Callable[[str], None]) -> None:
    """`instruct` adds a text to the system prompt."""
    if not (rules.vendor.name or rules.is_listed or rules.limit_name):
        return
    _fit_reasoning(draft, rules)
    for name in LIMITS:
        if rules.limit_name not in (None, name):
            draft.rename(name, str(rules.limit_name))
    for name in LIMITS:
        fit_limit(draft, rules, name)
    _fit_other_settings(draft, rules)
    _fit_tools(draft, rules)
    _fit_format(draft, rules, instruct)
    _fit_messages(draft, rules)


def is_forced(draft: Draft) -> bool:
    choice = draft.get("tool_choice")
    if isinstance(choice, dict) and choice.get("type") == "allowed_tools":
        return an_object(choice.get("allowed_tools")).get("mode") == "required"
    return choice not in (None, "auto", "none")


def has_tools(draft: Draft) -> bool:
    return len(draft.encoded("tools") or b"") > len(b"null")


def _fit_reasoning(draft: Draft, rules: ModelRules) -> None:
    vendor = rules.vendor
    if "reasoning" in vendor.unknown_hints and (effort := draft.get("reasoning.effort")):
        if draft.get(_EFFORT) is None or ("reasoning.effort" in draft.params and _EFFORT not in draft.params):
            draft.set(_EFFORT, effort)
            draft.params |= {_EFFORT} if "reasoning.effort" in draft.params else set()
        draft.set("reasoning", None, "adapted")
    is_foreign = "thinking" in vendor.unknown_hints and draft.get("thinking") is not None
    if is_foreign and (vendor.checks_like_openai or "thinking" not in draft.params):
        adopt_thinking(draft, _EFFORT)
    if vendor.thinking_switch:
        _state_thinking(draft, rules)
    # Such a call comes here only if the provider has no other endpoint.
    if rules.chat_refuses_tools != "never" and has_tools(draft) and refuses_tools(rules, draft.get(_EFFORT)):
        if nearest_effort("none", rules) != "none":
            fix = "Give its provider `responses: true`"
            raise draft.refuse("tools", "it takes them only on the Responses endpoint", fix)
        draft.set(_EFFORT, "none", "disabled")
    fit_openai_reasoning(draft, rules, _EFFORT)


def _state_thinking(draft: Draft, rules: ModelRules) -> None:
    if draft.get("thinking.type") == "adaptive":
        draft.set("thinking", {"type": "enabled"}, "adapted")
    if draft.get(_EFFORT) == "none" or (is_forced(draft) and _is_thinking(draft, rules)):
        draft.set(_EFFORT, None)
        draft.set("thinking", {"type": "disabled"}, "disabled")


def _is_thinking(draft: Draft, rules: ModelRules) -> bool:
    stated = draft.get("thinking.type")
    return stated == "enabled" if stated else rules.reasons(draft.get(_EFFORT))


def _fit_other_settings(draft: Draft, rules: ModelRules) -> None:
    vendor = rules.vendor
    draft.drop(*[name for name in vendor.unknown_hints if name in draft.given and name not in draft.params])
    if vendor.seed_name != "seed":
        draft.rename("seed", vendor.seed_name)
    if not rules.verbosity:
        draft.drop("verbosity")
    if not rules.stop and draft.get("stop") and "stop" not in draft.params:
        raise draft.refuse("stop", "it takes no stop sequences")
    if not vendor.several_choices and draft.get("n") not in (None, 1):
        raise draft.refuse("n", "it writes one answer for each call")
    if rules.is_openai_reasoner and rules.reasons(draft.get(_EFFORT)):
        for name in ("logprobs", "logit_bias"):
            if draft.get(name):
                raise draft.refuse(name, "it does not take that while it reasons")
    if rules.is_claude and draft.get("temperature") is not None:
        draft.drop("top_p")
    if vendor.checks_like_openai and not draft.get("stream"):
        draft.drop("stream_options")


def _fit_tools(draft: Draft, rules: ModelRules) -> None:
    if not has_tools(draft):
        if rules.vendor.checks_like_openai and not is_forced(draft):
            draft.drop("tool_choice", "parallel_tool_calls")
        return
    if not rules.forced_tools and is_forced(draft):
        raise draft.refuse("tool_choice", "it cannot be forced to call a tool", "Let the model choose")
    if not rules.vendor.checks_like_openai and draft.get("tool_choice.type") == "allowed_tools":
        offer_allowed_tools(draft)
    fit_chat_tools(draft, rules.vendor)


def offer_allowed_tools(draft: Draft) -> None:
    """Only OpenAI knows `allowed_tools`. Offering just those tools leaves the model the same choice."""
    allowed = an_object(draft.get("tool_choice.allowed_tools"))
    names = [_declared(tool).get("name") for tool in objects(allowed.get("tools"))]
    draft.set("tools", [tool for tool in objects(draft.get("tools")) if _declared(tool).get("name") in names])
    draft.set("tool_choice", allowed.get("mode") or "auto", "adapted")


def fit_chat_tools(draft: Draft, vendor: VendorRules) -> None:
    fit_tools(draft, vendor, _fit_tool)
    if draft.names:
        rename_in(draft, "tool_choice", _chosen)
        rename_in(draft, "messages", _called)


def mend_chat_names(draft: Draft) -> bool:
    return mend_names(draft, fit_chat_tools, "messages", _called)


def _fit_tool(draft: Draft, vendor: VendorRules, tool: Json) -> Json:
    kind = "custom" if "custom" in tool else "function"
    return tool | {kind: fit_function(draft, vendor, tool[kind])} if isinstance(tool.get(kind), dict) else tool


def _declared(tool: Json) -> Json:
    return an_object(tool.get("function") or tool.get("custom"))


def _chosen(choice: Any) -> Iterator[Json]:
    yield _declared(an_object(choice))
    yield from map(_declared, objects(an_object(an_object(choice).get("allowed_tools")).get("tools")))


def _called(messages: Any) -> Iterator[Json]:
    for message in objects(messages):
        yield from map(_declared, objects(message.get("tool_calls")))
        if message.get("role") == "tool":
            yield message


def _fit_format(draft: Draft, rules: ModelRules, instruct: Callable[[str], None]) -> None:
    vendor, kind = rules.vendor, draft.get("response_format.type")
    if kind not in ("json_object", "json_schema"):
        return
    if not vendor.json_beside_tools and has_tools(draft):
        raise draft.refuse("response_format", "it does not take that together with tools")
    wanted = an_object(draft.get("response_format.json_schema"))
    if kind == "json_object":
        if vendor.needs_json_word and not mentions_json(draft, "messages"):
            instruct(JSON_INSTRUCTION)
            draft.note("response_format", "adapted")
    elif not vendor.json_schema:
        schema = json.dumps(wanted.get("schema") or {}, ensure_ascii=False)
        instruct(f"{JSON_INSTRUCTION} The answer must follow this JSON schema: {schema}")
        draft.set("response_format", {"type": "json_object"}, "adapted")
    elif (fitted := fit_output_schema(draft, rules, wanted, "response_format")) is not wanted:
        draft.set("response_format.json_schema", fitted)


def _fit_messages(draft: Draft, rules: ModelRules) -> None:
    vendor = rules.vendor
    if not rules.vision and may_hold(draft, "messages", "image_url"):
        parts = (part for message in objects(draft.get("messages")) for part in objects(message.get("content")))
        if any(part.get("type") == "image_url" for part in parts):
            raise draft.refuse("image_url", "it cannot read images")
    if (not rules.prefill or vendor.strict_turns) and may_end_with_assistant(draft):
        _fit_prefill(draft, rules)
    needs_turn = not vendor.system_alone or rules.is_claude
    if needs_turn and not may_hold(draft, "messages", "user", "assistant"):
        _speak_last_as_user(draft)
    needs_reasoning = vendor.thinking_switch and _is_thinking(draft, rules)
    if needs_reasoning or vendor.unknown_message_fields or not (vendor.developer_role and rules.system_role):
        given = split_messages(draft)
        messages = [_fit_message(draft, rules, message, needs_reasoning) for message in given]
        if vendor.strict_turns:
            messages = list(_in_strict_turns(draft, messages))
        if messages != given:
            draft.set_encoded({"messages": msgspec.Raw(msgspec.json.encode(messages))})


def _speak_last_as_user(draft: Draft) -> None:
    if messages := objects(draft.get("messages")):
        draft.set("messages", [*messages[:-1], messages[-1] | {"role": "user"}])
        draft.note("messages.role", "adapted")


def _fit_message(draft: Draft, rules: ModelRules, message: Fields, needs_reasoning: bool) -> Fields:
    vendor, role = rules.vendor, message.get("role")
    if not rules.system_role and role in (_DEVELOPER, _SYSTEM):
        message = message | {"role": _USER}
        draft.note("messages.role", "adapted")
    elif not vendor.developer_role and role == _DEVELOPER:
        message = message | {"role": _SYSTEM}
        draft.note("messages.role", "adapted")
    if unknown := [name for name in message if name in vendor.unknown_message_fields and message[name] != _NULL]:
        message = {name: value for name, value in message.items() if name not in unknown}
        draft.note("messages.fields", "dropped")
    has_calls = message.get("tool_calls", _NULL) != _NULL
    if needs_reasoning and has_calls and message.get("reasoning_content", _NULL) == _NULL:
        message = message | {"reasoning_content": raw(" ")}  # It must be there, and is not checked.
        draft.note("messages.reasoning_content", "added")
    return message


def _in_strict_turns(draft: Draft, messages: list[Fields]) -> Iterator[Fields]:
    before = None
    for message in messages:
        said = (message.get(name, _NULL) for name in ("content", "tool_calls"))
        if message.get("role") == _ASSISTANT and all(each in _EMPTY for each in said):
            draft.note("empty_message", "dropped")
            continue
        if before == _TOOL and message.get("role") not in (_TOOL, _ASSISTANT):
            draft.note("messages.order", "adapted")
            yield _AFTER_RESULTS
        before = message.get("role")
        yield message


def _fit_prefill(draft: Draft, rules: ModelRules) -> None:
    *earlier, last = draft.get("messages")
    if an_object(last).get("role") != "assistant" or last.get("tool_calls"):
        return
    if not rules.prefill:
        raise draft.refuse("messages.prefill", "it cannot go on from a reply's start", "End with a user's turn")
    if not last.get("prefix"):
        draft.set("messages", [*earlier, last | {"prefix": True}])
        draft.note("messages.prefill", "adapted")
