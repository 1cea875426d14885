"""One conversation through a vendor's SDK, behind the same methods for each protocol."""

import json

import anthropic

SCHEMA = {"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}}}
TOOLS = ("first", "second")
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
SYSTEM = "Be brief."


class Speaker:
    """`ask` gives the reply's text and tool calls, and answers each call with "result of <name>"."""

    def __init__(self, gateway, role, session):
        self.gateway, self.session, self.model = gateway, session, f"research/{role}"
        self.options = {"model": self.model, "extra_headers": {"x-session-id": session}}
        self.history = [{"role": "user", "content": "go"}]

    @property
    def calls(self):
        return self.gateway.session(self.session)["calls"]

    def request(self, **fields):
        body = {"model": self.model, self.history_field: self.history} | fields
        return self.gateway.http.build_request("POST", self.path, json=body, headers=self.options["extra_headers"])

    def post(self, **fields):
        return self.gateway.http.send(self.request(**fields))


class ChatSpeaker(Speaker):
    path, history_field = "/v1/chat/completions", "messages"

    def show(self, url=f"data:image/png;base64,{PIXEL}"):
        self.history.append({"role": "user", "content": [{"type": "image_url", "image_url": {"url": url}}]})

    def ask(self, stream):
        tools = [{"type": "function", "function": {"name": name, "parameters": SCHEMA}} for name in TOOLS]
        options = self.options | {"messages": [{"role": "system", "content": SYSTEM}, *self.history], "tools": tools}
        if stream:
            with self.gateway.client.chat.completions.stream(**options, stream_options={"include_usage": True}) as s:
                reply = s.get_final_completion()
        else:
            reply = self.gateway.client.chat.completions.create(**options)
        message, self.tokens = reply.choices[0].message, (reply.usage.prompt_tokens, reply.usage.completion_tokens)
        calls = message.tool_calls or []
        self.history.append(message.model_dump())
        self.history += [
            {"role": "tool", "tool_call_id": c.id, "content": f"result of {c.function.name}"} for c in calls
        ]
        return message.content, [(call.function.name, json.loads(call.function.arguments)) for call in calls]


class MessagesSpeaker(Speaker):
    path, history_field = "/v1/messages", "messages"

    def show(self, url=None):
        source = {"type": "url", "url": url} if url else {"type": "base64", "media_type": "image/png", "data": PIXEL}
        self.history.append({"role": "user", "content": [{"type": "image", "source": source}]})

    def ask(self, stream):
        tools = [{"name": name, "input_schema": SCHEMA} for name in TOOLS]
        options = self.options | {"system": SYSTEM, "messages": self.history, "tools": tools, "max_tokens": 4000}
        with anthropic.Anthropic(base_url=self.gateway.url, api_key="sk-client", max_retries=0) as client:
            if stream:
                with client.messages.stream(**options) as events:
                    reply = events.get_final_message()
            else:
                reply = client.messages.create(**options)
        usage, calls = reply.usage, [block for block in reply.content if block.type == "tool_use"]
        cached = usage.cache_read_input_tokens + usage.cache_creation_input_tokens
        self.tokens = (usage.input_tokens + cached, usage.output_tokens)
        assert reply.stop_reason == ("tool_use" if calls else "end_turn")
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": f"result of {c.name}"} for c in calls]
        self.history += [
            {"role": "assistant", "content": reply.content},
            {"role": "user", "content": results or "more"},
        ]
        return "".join(b.text for b in reply.content if b.type == "text"), [(call.name, call.input) for call in calls]


class ResponsesSpeaker(Speaker):
    path, history_field = "/v1/responses", "input"

    def show(self, url=f"data:image/png;base64,{PIXEL}"):
        self.history.append({"role": "user", "content": [{"type": "input_image", "image_url": url}]})

    def ask(self, stream):
        tools = [{"type": "function", "name": name, "parameters": SCHEMA} for name in TOOLS]
        options = self.options | {"instructions": SYSTEM, "input": self.history, "tools": tools}
        if stream:
            with self.gateway.client.responses.stream(**options) as events:
                reply = events.get_final_response()
        else:
            reply = self.gateway.client.responses.create(**options)
        self.tokens = (reply.usage.input_tokens, reply.usage.output_tokens)
        calls = [item for item in reply.output if item.type == "function_call"]
        self.history += reply.output
        self.history += [
            {"type": "function_call_output", "call_id": call.call_id, "output": f"result of {call.name}"}
            for call in calls
        ]
        return reply.output_text, [(call.name, json.loads(call.arguments)) for call in calls]


SPEAKERS = {"chat": ChatSpeaker, "messages": MessagesSpeaker, "responses": ResponsesSpeaker}
