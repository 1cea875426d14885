"""Random requests that a vendor takes, in each protocol. It imports nothing from rolecast, so it can check it."""

import base64
import json

from .strict import Answer, ToolUse

_WORDS = (
    "plain", "né", "e\u0301", "東京", "🙂", "👩‍👩‍👧", "\u202eשלום", "\u2028", "\u00a0", "\ufeff", "\x00", "\x85",
    "\r\n", "\t", " ", '"', "\\", "\\u00e9", "{", "}", "</s>", "data: [DONE]", '"usage":{', '"error"', "__", "\ud83d",
)  # fmt: skip
_NAMES = ("get", "get_weather", "Get-2", "7up", "mcp__files__read", "x" * 64)
_IDS = ("call_{}", "toolu_01A{}", "{}", "abcDEF12{}", "call_" + "y" * 30 + "{}")
_FILES = {"image/png": b"\x89PNG\r\n", "image/jpeg": b"\xff\xd8\xff\xe0", "application/pdf": b"%PDF-1.7"}
_TYPES = ({"type": "string"}, {"type": "integer"}, {"type": "array", "items": {"type": "boolean"}})


def random_text(random):
    """It has no blank line, so that a reader can tell where a translation has joined two texts."""
    return " ".join([*random.choices(_WORDS, k=random.randrange(4)), f"w{random.randrange(999)}"]) + random.choice(
        ["", "", " ", "é"]
    )


def random_value(random, depth=0):
    """A JSON object at depth 0, and any JSON value below it."""
    kind = random.randrange(2 if depth > 2 else 0, 6) if depth else 0
    if kind == 0:
        return {random_text(random): random_value(random, depth + 1) for _ in range(random.randrange(3))}
    if kind == 1:
        return [random_value(random, depth + 1) for _ in range(random.randrange(3))]
    return random_text(random) if kind < 4 else random.choice([None, True, 0, -1.5, 1e-7, 2**53 + 1, 10**30, ""])


def random_answer(random, tools):
    """What a simulated model says: pieces of text, calls to the tools, or both."""
    calls = [ToolUse(random.choice(tools), random_value(random)) for _ in range(random.randrange(4) if tools else 0)]
    pieces = [random.choice([random_text(random), "\n\n", " "]) for _ in range(random.randrange(4))]
    pieces += [random_text(random)] if pieces or not calls else []
    return Answer(deltas=pieces, calls=calls, cached_tokens=random.choice([0, 64]))


class RandomRequest:
    """Draws one request. A subclass spells each part of it in its protocol."""

    def __init__(self, random):
        self.random, self.calls = random, 0
        self.names = random.sample(_NAMES, random.randrange(4))

    def body(self):
        random = self.random
        history = self.assistant(self.texts(1), []) if self.chance(0.1) else []
        for _ in range(random.randrange(3)):
            history += self.user()
            for _ in range(rounds := random.randrange(3) if self.names else 0):
                history += self.tool_turn()
            history += self.assistant(self.texts(1) if rounds or self.chance(0.8) else [random.choice(self.blanks)], [])
            history += self.late_system() if self.chance(0.1) else []
        history += self.user() + (self.tool_turn() if self.names and self.chance() else [])
        body = self.conversation(self.texts(0), history) | self.limit(random.choice([3000, 4096]))
        if self.names and self.chance(0.9):
            choice = random.choice([None, "auto", "none", "required", {"name": random.choice(self.names)}])
            tools = [self.tool(name, self.schema()) | self.maybe("description", "Does é.") for name in self.names]
            body |= self.tools(tools, choice, is_parallel=self.chance(0.8))
        body |= self.output(self.schema()) if self.chance(0.25) else {}
        body |= self.effort(random.choice(["medium", "high"])) if self.chance(0.3) else {}
        return body | self.maybe("stream", True)

    def chance(self, share=0.5):
        return self.random.random() < share

    def maybe(self, name, value, share=0.5):
        return {name: value} if self.chance(share) else {}

    def texts(self, least):
        return [random_text(self.random) for _ in range(self.random.randint(least, 2))]

    def schema(self):
        fields = {name: self.random.choice(_TYPES) for name in self.random.sample(["a", "type", "größe"], 2)}
        return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}

    def attachment(self):
        media = self.random.choice(list(_FILES))
        data = base64.b64encode(_FILES[media] + self.random.randbytes(5)).decode()
        return self.file(media, data)

    def content(self, least=1, files=0.3):
        """One text is written as a string or as a part. An empty part is added where the protocol allows one."""
        texts = self.texts(least) + ([self.random.choice(self.blanks)] if self.chance(0.15) else [])
        parts = [*map(self.text, texts), *(self.attachment() for _ in range(2) if self.chance(files / 2))]
        self.random.shuffle(parts)
        return "".join(texts) if len(parts) == len(texts) < 2 and (not parts or self.chance()) else parts

    def user(self):
        if self.chance(0.05) and "" in self.blanks:
            return [{"role": "user", "content": self.random.choice(self.blanks)}]
        return [{"role": "user", "content": self.content()} for _ in range(1 + self.chance(0.2))]

    def late_system(self):
        return [{"role": self.random.choice(["system", "developer"]), "content": random_text(self.random)}]

    def tool_turn(self):
        calls, self.calls = [], self.calls if self.chance(0.8) else 0  # Some models number each turn's calls afresh.
        for _ in range(self.random.randint(1, 3)):
            self.calls += 1
            call_id = self.random.choice(_IDS).format(self.calls)
            calls.append(ToolUse(self.random.choice(self.names), random_value(self.random), call_id))
        return self.assistant(self.texts(0), calls) + self.results(self.random.sample(calls, len(calls)))

    def arguments(self, call):
        return json.dumps(call.arguments, ensure_ascii=self.chance(), indent=self.random.choice([None, 1]))

    def tools(self, tools, choice, is_parallel):
        choice = {"tool_choice": self.named(choice) if isinstance(choice, dict) else choice} if choice else {}
        return {"tools": tools} | choice | ({} if is_parallel else {"parallel_tool_calls": False})


class ChatRequest(RandomRequest):
    blanks = ("", " ")

    def text(self, text):
        return {"type": "text", "text": text}

    def file(self, media, data):
        if media.startswith("image/"):
            return {"type": "image_url", "image_url": {"url": f"data:{media};base64,{data}"}}
        return {"type": "file", "file": {"file_data": f"data:{media};base64,{data}", "filename": "é.pdf"}}

    def assistant(self, texts, calls):
        empty = None if calls and self.chance() else ""
        content = list(map(self.text, texts)) if len(texts) > 1 else "".join(texts) or empty
        made = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": self.arguments(call)}}
            for call in calls
        ]
        return [{"role": "assistant", "content": content} | ({"tool_calls": made} if made else {})]

    def results(self, calls):
        return [{"role": "tool", "tool_call_id": call.id, "content": self.content(0, files=0)} for call in calls]

    def conversation(self, system, history):
        opening = [{"role": self.random.choice(["system", "developer"]), "content": text} for text in system]
        return {"messages": opening + history}

    def limit(self, tokens):
        return {"max_completion_tokens": tokens}

    def tool(self, name, schema):
        return {"name": name, "parameters": schema} | self.maybe("strict", True, 0.2)

    def tools(self, tools, choice, is_parallel):
        return super().tools([{"type": "function", "function": tool} for tool in tools], choice, is_parallel)

    def named(self, choice):
        return {"type": "function", "function": choice}

    def output(self, schema):
        return {"response_format": {"type": "json_schema", "json_schema": {"name": "o", "schema": schema}}}

    def effort(self, effort):
        return {"reasoning_effort": effort}


class ResponsesRequest(RandomRequest):
    blanks = ("", " ")

    def text(self, text):
        return {"type": "input_text", "text": text}

    def file(self, media, data):
        if media.startswith("image/"):
            return {"type": "input_image", "image_url": f"data:{media};base64,{data}", "detail": "auto"}
        return {"type": "input_file", "file_data": f"data:{media};base64,{data}", "filename": "é.pdf"}

    def assistant(self, texts, calls):
        thought = {"type": "reasoning", "summary": [], "encrypted_content": "gAAAAA" + "b" * 90}
        said = [{"role": "assistant", "content": [{"type": "output_text", "text": text}]} for text in texts]
        made = [
            {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": self.arguments(call)}
            for call in calls
        ]
        return [thought] * self.chance(0.3) + said + made

    def results(self, calls):
        """Here other messages may stand between a call and its result."""
        items = [{"type": "function_call_output", "call_id": call.id, "output": self.content(0)} for call in calls]
        if self.chance(0.15):
            at = self.random.randrange(len(items))
            items[at:at] = self.random.choice([self.late_system(), self.user(), self.assistant(self.texts(1), [])])
        return items

    def conversation(self, system, history):
        opening = [{"role": "developer", "content": text} for text in system[1:]]
        return {"input": opening + history, "store": False} | ({"instructions": system[0]} if system else {})

    def limit(self, tokens):
        return {"max_output_tokens": tokens}

    def tool(self, name, schema):
        return {"type": "function", "name": name, "parameters": schema, "strict": self.chance(0.2)}

    def named(self, choice):
        return {"type": "function"} | choice

    def output(self, schema):
        return {"text": {"format": {"type": "json_schema", "name": "o", "schema": schema}}}

    def effort(self, effort):
        return {"reasoning": {"effort": effort}}


class MessagesRequest(RandomRequest):
    blanks = (" ",)

    def body(self):
        body = super().body()
        config = {key: body.pop(key) for key in ("format", "effort") if key in body}
        is_forced = body.get("tool_choice", {}).get("type") in ("any", "tool")
        thinking = {"thinking": {"type": "adaptive"}} if "effort" in config and not is_forced else {}
        return body | thinking | ({"output_config": config} if config else {})

    def text(self, text):
        return {"type": "text", "text": text}

    def file(self, media, data):
        kind = "image" if media.startswith("image/") else "document"
        return {"type": kind, "source": {"type": "base64", "media_type": media, "data": data}}

    def late_system(self):
        return []

    def assistant(self, texts, calls):
        thought = {"type": "thinking", "thinking": random_text(self.random), "signature": "Er" + "b" * 202}
        made = [{"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments} for call in calls]
        return [{"role": "assistant", "content": [thought] * self.chance(0.3) + [*map(self.text, texts), *made]}]

    def results(self, calls):
        results = [
            {"type": "tool_result", "tool_use_id": call.id}
            | (self.maybe("content", self.content(0), 0.9) if self.chance(0.8) else self.failure())
            for call in calls
        ]
        return [{"role": "user", "content": results + [self.text(random_text(self.random))] * self.chance(0.2)}]

    def failure(self):
        return {"content": self.content(), "is_error": True}

    def conversation(self, system, history):
        blocks = [self.text(text) | self.maybe("cache_control", {"type": "ephemeral"}) for text in system]
        return {"messages": history} | ({"system": blocks if self.chance() else "\n\n".join(system)} if system else {})

    def limit(self, tokens):
        return {"max_tokens": tokens}

    def tool(self, name, schema):
        return {"name": name, "input_schema": schema} | self.maybe("strict", True, 0.2)

    def tools(self, tools, choice, is_parallel):
        kind = {None: "auto", "required": "any"}.get(choice, choice) if not isinstance(choice, dict) else "tool"
        single = {} if is_parallel or choice == "none" else {"disable_parallel_tool_use": True}
        return {"tools": tools, "tool_choice": {"type": kind} | (choice if kind == "tool" else {}) | single}

    def output(self, schema):
        return {"format": {"type": "json_schema", "schema": schema}}

    def effort(self, effort):
        return {"effort": effort}


def random_request(random, protocol):
    """The body, less its `model`."""
    return {"chat": ChatRequest, "messages": MessagesRequest, "responses": ResponsesRequest}[protocol](random).body()
