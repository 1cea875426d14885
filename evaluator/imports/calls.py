"""Turns a logged call into a Chat Completions request and its reply. No I/O."""

import math
from dataclasses import dataclass
from typing import Any

from ...config.prices import Usage
from ...router.fitting.settings import effort_of
from ...router.protocols.base import Json, objects
from ...router.protocols.reading import Untranslatable, picked
from ...router.protocols.registry import PIVOT, PROVIDER_SIDES
from ...router.protocols.usage import count, has_count
from ...router.wire import dumps
from ..datasets.formats.nesting import MOST_LEVELS, is_too_deep
from .forms import MESSAGES, RESPONSES
from .messages import MalformedMessage, as_text, chat_messages, is_message
from .spans import LoggedCall, Unusable, fields_of, first, label, parsed
from .tools import chat_tools

MAX_BYTES = 200_000_000
"""Of one import's requests and replies, before any inferred schemas."""
MISSHAPEN = (KeyError, TypeError, AttributeError, IndexError, ValueError, OverflowError, RecursionError)
"""What reading raises where a file's JSON has another shape than its format prescribes."""
_NO_TEXT = "no prompt or no reply was logged. Turn on the capture of content where the traces are made"
_NUMBERS = ("temperature", "top_p", "frequency_penalty", "presence_penalty", "max_tokens", "max_completion_tokens")
_OTHERS = {
    "stop": (str, list), "response_format": dict, "reasoning_effort": str, "verbosity": str,
    "tool_choice": (str, dict), "parallel_tool_calls": bool, "prompt_cache_key": str,
}  # fmt: skip
_DEFAULTS = {
    "top_p": 1, "frequency_penalty": 0, "presence_penalty": 0, "verbosity": "medium", "tool_choice": "auto",
    "parallel_tool_calls": True, "stop": [],
}  # fmt: skip
"""Tracing tools log these though the client never sent them."""
_ECHOED = (
    "instructions", "tools", "tool_choice", "temperature", "top_p", "max_output_tokens", "parallel_tool_calls", "text",
    "reasoning", "previous_response_id", "conversation",
)  # fmt: skip
"""The request's fields that a Responses reply repeats."""


@dataclass(slots=True)
class ChatCall:
    """A call in the form in which it is stored."""

    request: Json
    reply: Json
    model: str | None
    """The model that answered."""
    asked_for: str | None
    """The model that the request names, which may be a role."""
    usage: Usage | None
    latency_s: float | None
    speaker: str | None


def chat_call(logged: LoggedCall) -> ChatCall:
    """Raises `Unusable`."""
    if logged.has_failed:
        raise Unusable("the call failed, so it has no reply")
    if logged.input in (None, "", [], {}) or logged.output in (None, "", [], {}):
        raise Unusable(_NO_TEXT)
    try:
        return _converted(logged)
    except Untranslatable as error:
        raise untranslatable(error) from None
    except MISSHAPEN as error:
        raise Unusable(misshapen(error)) from None


def untranslatable(error: Untranslatable) -> Unusable:
    return Unusable(f"`{error.name[:80]}` cannot be sent to another vendor's model")


def misshapen(error: Exception) -> str:
    if isinstance(error, MalformedMessage):
        return str(error)
    if isinstance(error, RecursionError):
        return "its objects and lists are nested too deeply"
    return f"the field {error} is missing" if isinstance(error, KeyError) else "a field holds the wrong kind of value"


def cache_setting(request: Any) -> Json:
    """A request with Anthropic's cache marks asks for caching as Chat Completions does, or Claude would seem dear."""
    return {"prompt_cache_key": "imported"} if b'"cache_control":{' in dumps(request) else {}


def usage_in(usage: Any) -> Usage | None:
    """From any protocol's usage object, or LangChain's."""
    usage = fields_of(usage)
    if has_count(usage, "input_tokens") and (details := usage.get("input_token_details")):
        cached = count(details, "cache_read"), count(details, "cache_creation")
        return with_cache(count(usage, "input_tokens"), count(usage, "output_tokens"), *cached)
    is_anthropic = "cache_read_input_tokens" in usage or "cache_creation_input_tokens" in usage
    return PIVOT.usage.read(usage) or (MESSAGES if is_anthropic else RESPONSES).usage.read(usage)


def with_cache(prompt: int, output: int, read: int, written: int) -> Usage:
    """For an input count that includes the cache's, unless it is too small to."""
    return Usage(prompt - read - written if prompt >= read + written else prompt, output, read, written)


def _converted(logged: LoggedCall) -> ChatCall:
    given, answer = parsed(logged.input), fields_of(logged.output)
    body = logged.settings | (picked(answer, *_ECHOED) if answer.get("object") == "response" else {})
    is_request = isinstance(given, dict) and not is_message(given)
    body |= picked(given, *given) if is_request else {"messages": given}
    if first(body, "previous_response_id", "conversation"):
        raise Unusable("the provider kept the history (`previous_response_id`), so the file lacks it")
    messages, tools = _history(body)
    request = {"messages": messages} | cache_setting(body) | _settings(body)
    if tools:
        request["tools"] = tools
    if is_too_deep(request):
        raise Unusable(f"its objects and lists are nested more than {MOST_LEVELS} deep")
    asked_for = label(body, "model", "model_name")
    model = label(answer, "model") if "usage" in answer or "choices" in answer else None
    model = model or (logged.model if isinstance(logged.model, str) else None) or asked_for
    usage = usage_in(first(answer, "usage", "usage_metadata")) or logged.usage
    return ChatCall(request, _reply(logged.output), model, asked_for, usage, logged.latency_s, logged.speaker)


def _history(body: Json) -> tuple[list[Json], list[Json]]:
    """The messages and the tools."""
    given = parsed(first(body, "messages", "input", "contents", "prompt", "prompts"))
    if isinstance(given, list) and len(given) == 1 and isinstance(given[0], str):
        given = given[0]
    if isinstance(given, list) and len(given) == 1 and objects(given[0]):
        given = given[0]  # LangChain logs a batch of one.
    if given is None:
        raise Unusable("the logged input holds no messages")
    given = [{"role": "user", "content": given}] if isinstance(given, str) else given
    given = given if isinstance(given, list) else [given]
    listed = [each for each in given if _is_tool_schema(each)]
    given = [each for each in given if not _is_tool_schema(each)]
    messages = chat_messages(given)
    system = first(body, "system", "instructions")
    if system and not any(message["role"] == "system" for message in messages):
        messages = chat_messages([{"role": "system", "content": system}]) + messages
    _check_results(messages)
    if any(each["role"] == "tool" and isinstance(each["content"], list) for each in messages):
        side = PROVIDER_SIDES[PIVOT.name](0)  # It moves their images to a user's turn.
        messages = side.request({"messages": messages})["messages"]
    tools = parsed(first(body, "tools", "functions")) or [each["content"] for each in listed]
    return messages, chat_tools(tools)


def _is_tool_schema(message: Any) -> bool:
    """Langfuse's LangChain handler lists a call's tools among its messages."""
    if not isinstance(message, dict) or message.get("role") != "tool" or message.get("tool_call_id"):
        return False
    content = message.get("content")
    return isinstance(content, dict) and ("input_schema" in content or content.get("type") == "function")


def _check_results(messages: list[Json]) -> None:
    """Every provider refuses a tool call with no result, and a result with no call."""
    waiting: set[str] = set()
    for message in [*messages, {"role": "user"}]:
        is_result = message["role"] == "tool"
        if message["tool_call_id"] not in waiting if is_result else waiting:
            raise Unusable("the tool calls and results in the history do not match, which providers refuse")
        calls = {call["id"] for call in message.get("tool_calls", [])}
        waiting = waiting - {message["tool_call_id"]} if is_result else calls


def _settings(body: Json) -> Json:
    given = picked(body, *_NUMBERS, *_OTHERS, stop="stop_sequences", max_tokens="max_output_tokens")
    choice = given.get("tool_choice")
    kind = choice.get("type") if isinstance(choice, dict) and "function" not in choice else None
    anthropic, responses = picked(body, "output_config", "output_format"), {}
    if kind:
        (anthropic if kind in ("auto", "any", "none", "tool") else responses)["tool_choice"] = choice
    if isinstance(body.get("text"), dict):
        responses["text"] = body["text"]
    if anthropic:
        given |= MESSAGES.to_pivot({"model": "", "messages": []} | anthropic, 0)[0]
    if responses:
        given |= RESPONSES.to_pivot({"model": ""} | responses, 0)[0]
    given.setdefault(
        "reasoning_effort", fields_of(body.get("reasoning")).get("effort") or effort_of(body.get("thinking"))
    )
    if given.get("tool_choice") == "any":
        given["tool_choice"] = "required"
    if "type" not in fields_of(given.get("response_format")):
        given.pop("response_format", None)  # The name of a class, and no schema.
    kept = {name: given[name] for name, kinds in _OTHERS.items() if isinstance(given.get(name), kinds)}
    for name in _NUMBERS:
        if isinstance(value := given.get(name), int | float) and math.isfinite(value):
            kept[name] = int(value) if name.startswith("max_") else value
    return {name: value for name, value in kept.items() if value != _DEFAULTS.get(name)}


def _reply(output: Any) -> Json:
    found = _reply_messages(parsed(output))
    reply = chat_messages([{"role": "assistant", "content": as_text(output)}] if found is None else found)[-1:]
    if not reply or reply[0]["role"] != "assistant" or not (reply[0]["content"] or reply[0].get("tool_calls")):
        raise Unusable("the reply is empty")
    return reply[0]


def _reply_messages(output: Any) -> list[Any] | None:
    """None where the output is itself the reply's text, as a structured answer is."""
    if isinstance(output, list):
        if output and all(map(is_message, output)):
            return output
        if output and all(fields_of(part).get("type") in ("text", "tool_use", "thinking") for part in output):
            return [{"role": "assistant", "content": output}]
        return None
    if not isinstance(output, dict):
        return None
    if is_message(output):
        return [output]
    if output.get("object") == "response" or (output.get("choices") == [] and "model" in output):
        return objects(output.get("output"))
    if choices := first(output, "choices", "generations", "candidates"):
        choice = fields_of(choices[0][0] if isinstance(choices[0], list) else choices[0])
        if message := fields_of(first(choice, "message", "content")):
            return [message if "lc" in message else {"role": "assistant", "content": None} | message]
        return [{"role": "assistant", "content": choice["text"]}] if "text" in choice else None
    if output.get("tool_calls"):
        return [{"role": "assistant"} | output]
    if output.keys() == {"output"} and isinstance(output["output"], str):
        return [{"role": "assistant", "content": output["output"]}]
    return _reply_messages(first(output, "output", "messages", "message"))
