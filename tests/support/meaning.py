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
        "attached to results": history.attached,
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
    """Each text, file and tool call, after its speaker. A result's speaker is the number of the call it answers."""

    def __init__(self):
        self.said, self.attached, self._numbers = [], [], {}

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

    def add(self, speaker, content):
        owner = speaker
        for part in parts_of(content):
            if part["type"] == "tool_use":
                self._call(part["id"], part["name"], part["input"])
            elif part["type"] == "tool_result":
                failure = parts_of("The tool failed:" if part.get("is_error") else None)
                self._result(part["tool_use_id"], failure + parts_of(part.get("content")))
            elif "text" not in part:
                if "thinking" not in part["type"]:
                    (self.said if isinstance(owner, str) else self.attached).append((owner, _file(part)))
            elif moved := re.fullmatch(r"Attached to the result of tool call (.*):", part["text"]):
                owner = self._numbers[moved[1]]
            else:
                for text in part["text"].split("\n\n"):
                    if moved := re.fullmatch(r"<system>\n(.*)\n</system>", text, re.DOTALL):
                        self.said.append(("system", moved[1]))
                    elif text.strip() and text not in _FILLERS:
                        self.said.append((speaker, text))

    def _call(self, call_id, name, arguments):
        self._numbers[call_id] = len(self._numbers)
        self.said.append(("assistant", name, without_surrogates(arguments)))

    def _result(self, call_id, content):
        self.said.append((self._numbers[call_id], "answers"))
        self.add(self._numbers[call_id], content)


def _file(part):
    if "source" in part:
        return "data:{media_type};base64,{data}".format(**part["source"])
    address = part.get("image_url") or part.get("file", part)["file_data"]
    return address["url"] if isinstance(address, dict) else address
