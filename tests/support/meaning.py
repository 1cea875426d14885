"""What a request means, in whichever protocol it is written. It imports nothing from rolecast, so it can check it."""

import json
import re

from .strict.answers import parts_of

_FILLERS = ("(no content)", "The result is attached below.")


def meaning(body):
    """Two requests that mean the same give equal values. Ids and reasoning are left out, as they belong to a model."""
    body, history = without_surrogates(body), _History()
    history.add("system", body.get("system") or body.get("instructions"))
    for entry in body.get("messages") or body["input"]:
        history.add_entry(entry)
    tools = [tool.get("function", tool) for tool in body.get("tools", [])]
    config, choice = body.get("output_config", {}), body.get("tool_choice", "auto")
    shape = config.get("format") or body.get("text", {}).get("format") or body.get("response_format", {})
    is_single = body.get("parallel_tool_calls") is False
    if isinstance(choice, dict):
        is_single |= choice.get("disable_parallel_tool_use", False)
        choice = choice.get("function", choice).get("name") or choice["type"].replace("any", "required")
    return {
        "said": history.said,
        "calls": history.calls,
        "tools": [
            (each["name"], each.get("description") or "", each.get("parameters") or each["input_schema"])
            for each in tools
        ],
        "strict": [each["name"] for each in tools if each.get("strict")],
        "choice": choice,
        "is_single": is_single and choice != "none",
        "schema": shape.get("json_schema", shape).get("schema"),
        "limit": body.get("max_tokens") or body.get("max_completion_tokens") or body.get("max_output_tokens"),
        "effort": config.get("effort") or body.get("reasoning", {}).get("effort") or body.get("reasoning_effort"),
        "stream": body.get("stream", False),
    }


def without_surrogates(value):
    """Providers refuse half an emoji, so a translation writes a question mark for it."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))


class _History:
    """Each text and file after its speaker, and each tool call with its result, wherever the protocol puts that."""

    def __init__(self):
        self.said, self.calls, self._by_id, self._answered = [], [], {}, []

    def add_entry(self, entry):
        if entry.get("type") == "function_call":
            self._call(entry["call_id"], entry["name"], json.loads(entry["arguments"]))
        elif entry.get("type") == "function_call_output":
            self._result(entry["call_id"], entry["output"])
        elif entry.get("role") == "tool":
            self._result(entry["tool_call_id"], entry["content"])
        elif entry.get("type") != "reasoning":
            self.add(entry["role"].replace("developer", "system"), entry["content"])
            for call in entry.get("tool_calls", []):
                self._call(call["id"], call["function"]["name"], json.loads(call["function"]["arguments"]))

    def add(self, speaker, content, call=None):
        said, files = (call["texts"], call["files"]) if call else (self.said, self.said)
        for part in parts_of(content):
            if part["type"] == "tool_use":
                self._call(part["id"], part["name"], part["input"])
            elif part["type"] == "tool_result":
                failure = parts_of("The tool failed:" if part.get("is_error") else None)
                self._result(part["tool_use_id"], failure + parts_of(part.get("content")))
            elif "text" not in part:
                files += [] if "thinking" in part["type"] else [_file(part)]
            elif moved := re.fullmatch(r"Attached to tool result (\d+) of the last turn:", part["text"]):
                files = self._answered[int(moved[1]) - 1]["files"]
            else:
                for text in part["text"].split("\n\n"):
                    if moved := re.fullmatch(r"<system>\n(.*)\n</system>", text, re.DOTALL):
                        said.append(("system", moved[1]))
                    elif text.strip() and text not in _FILLERS:
                        said.append((speaker, text))

    def _call(self, call_id, name, arguments):
        call = {"name": name, "arguments": without_surrogates(arguments), "texts": [], "files": []}
        call["after so much from others"] = sum(each[0] != "assistant" for each in self.said)
        self.calls.append(call)
        self._by_id[call_id], self._answered = call, []

    def _result(self, call_id, content):
        self._answered.append(self._by_id[call_id])
        self.add("tool", content, self._by_id[call_id])


def _file(part):
    if "source" in part:
        return "data:{media_type};base64,{data}".format(**part["source"])
    address = part.get("image_url") or part.get("file", part)["file_data"]
    return address["url"] if isinstance(address, dict) else address
