"""An advised turn in Responses. No I/O."""

from collections.abc import Mapping

from ....config.settings import Candidate
from ...wire import Fields, raw
from ..advising.memory import AdvisorMemory, Continuation
from ..advising.turn import DESCRIPTION, PARAMETERS, AdvisedTurn, extended, summed, without
from ..base import Json, Request, an_object, effective, objects, texts

NOT_RUN = "The advisor was not consulted."
_ENDS = ("response.completed", "response.incomplete")
_CLIENTS_CALLS = (
    "function_call", "custom_tool_call", "computer_call", "local_shell_call", "shell_call", "apply_patch_call",
    "mcp_approval_request",
)  # fmt: skip


class ResponsesTurn(AdvisedTurn):
    """Joins the executor's responses into one, without its calls to the advisor.

    OpenAI refuses a reasoning item that comes back without the item that followed it, so one that leads only to
    the advisor is hidden. Other providers sign their reasoning over all before it, so a later round's is hidden.
    """

    history = "input"

    def __init__(self, request: Request, name: str, executor: Candidate, memory: AdvisorMemory) -> None:
        super().__init__(request, name)
        store, conversation = (effective(request, executor, field) for field in ("store", "conversation"))
        self._is_translated = not request.endpoint.is_spoken_by(executor)
        self._is_stored = not self._is_translated and (store is not False or bool(conversation))
        self._memory = memory
        self._conversation = request.endpoint.session_in(request)
        self._continuation = memory.continuations.get(self._conversation or str(self._given("previous_response_id")))
        self._owed = _outputs(dict.fromkeys(self._continuation.unanswered if self._continuation else (), NOT_RUN))
        self._answers: list[Json] = []
        self._head: Json = {}
        """Of the round whose start the client got."""
        self._shown: list[Json] = []
        self._held: list[Json] = []
        self._sequence = 0

    def _begin_round(self) -> None:
        self._response: Json = {}
        self._items: dict[str, Json] = {}
        self._places: dict[str, int] = {}

    def tool(self) -> Json:
        function = {"name": self.name, "description": DESCRIPTION, "parameters": PARAMETERS, "strict": False}
        return {"type": "function"} | function

    def fields(self, last_word: str | None = None) -> Fields:
        fields, note = dict(self._request.fields), [{"role": "user", "content": last_word}] if last_word else []
        if self._conversation and not self._is_first:  # The provider has all else.
            return fields | {"input": raw(self._answers + note)}
        if self._continuation and not self._conversation:
            fields["previous_response_id"] = raw(self._continuation.response_id)
        if self._is_first and not self._owed:
            return fields
        given = self._given("input")
        if isinstance(given, list) and not self._owed:
            return fields | {"input": extended(fields["input"], note or self._added)}
        items = [{"role": "user", "content": given}] if isinstance(given, str) else objects(given)
        return fields | {"input": extended(None, [*self._owed, *items, *(note or self._added)])}

    def take_body(self, message: Json) -> None:
        self._response = message
        self._items = {str(n): item for n, item in enumerate(objects(message.get("output")))} or self._items

    def take_event(self, event: Json) -> list[Json]:
        if event.get("type") in _ENDS:
            self.take_body(an_object(event.get("response")))
            return []
        if "response" in event:
            # The id of a stored response is the client's way back to it, so it comes from as late a round as it can.
            self._held += [] if self._head else [event]
            return [] if self._is_stored else self._released()
        index = str(event.get("output_index"))
        if isinstance(event.get("item"), dict):
            self._items[index] = event["item"]
        item = self._items.get(index, {})
        if self._is_hidden(item):
            return []
        self._held.append(event)
        must_wait = item.get("type") == "reasoning" and not self._is_translated and index not in self._places
        return [] if must_wait or (self._held[:-1] and "output_index" not in event) else self._released()

    def failure(self, event: Json) -> list[Json]:
        self._held = [each for each in self._held if "response" in each]
        if "response" in event:
            event = event | {"response": an_object(event["response"]) | {"output": self._shown}}
        self._held.append(event)
        return self._released()

    @property
    def asks(self) -> list[str]:
        return [str(item.get("call_id")) for item in self._items.values() if self._is_ask(item)]

    @property
    def is_waiting(self) -> bool:
        calls = [i for i in self._items.values() if i.get("type") in _CLIENTS_CALLS or i.get("execution") == "client"]
        return self._response.get("status") != "incomplete" and 0 < len(self.asks) == len(calls)

    @property
    def has_text(self) -> bool:
        parts = (part for item in self._items.values() if item.get("role") for part in objects(item.get("content")))
        return any(text.strip() for part in parts for text in texts(part.get("text")))

    def end_round(self, goes_on: bool) -> list[Json]:
        self._usages.append(an_object(self._response.get("usage")))
        items = [item for item in self._items.values() if not self._is_hidden(item)]
        if self.asks and not self._is_translated:
            self._held = [event for event in self._held if "output_index" not in event]
            while items and items[-1].get("type") == "reasoning":
                items.pop()
        if goes_on and not self._head:
            self._held = []
        events = self._released()
        self._shown += items
        return events

    def _echo(self, results: Mapping[str, str]) -> list[Json]:
        items, self._answers = list(self._items.values()), _outputs(results)
        if not self._is_stored and not self._is_translated:
            readable = [item for item in items if item.get("type") != "reasoning" or _stands_alone(item)]
            if len(readable) < len(items):  # With their ids, the others would be refused for lack of it.
                items = [without(item, "id") if "call_id" in item or "role" in item else item for item in readable]
        return items + self._answers

    def body(self, is_cut_short: bool) -> Json:
        response = self._response | {"output": self._shown}
        response |= {"usage": summed(self._usages)} if any(self._usages) else {}
        if is_cut_short:
            response |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
        response = self._as_asked(response)
        known_as, last = self._conversation or str(response.get("id")), str(self._response.get("id"))
        self._memory.forget(known_as)
        if self._is_stored and (self.asks or str(response.get("id")) != last):
            self._memory.keep(known_as, Continuation(last, tuple(self.asks)))
        return response

    def ending(self, is_cut_short: bool) -> bytes:
        response = self.body(is_cut_short)
        kind = "response.incomplete" if response.get("status") == "incomplete" else "response.completed"
        return self.written([{"type": kind, "response": response, "sequence_number": self._sequence}])

    def _is_ask(self, item: Json) -> bool:
        return (item.get("type"), item.get("name")) == ("function_call", self.name) and not item.get("namespace")

    def _is_hidden(self, item: Json) -> bool:
        return self._is_ask(item) or (item.get("type") == "reasoning" and self._is_translated and not self._is_first)

    def _released(self) -> list[Json]:
        events, self._held = self._held, []
        for event in events:
            if "response" in event:
                response = an_object(event["response"])
                self._head = self._head or {name: response.get(name) for name in ("id", "created_at")}
                event["response"] = self._as_asked(response)
            elif "output_index" in event:
                place = len(self._shown) + len(self._places)
                event["output_index"] = self._places.setdefault(str(event["output_index"]), place)
            event["sequence_number"], self._sequence = self._sequence, self._sequence + 1
        return events

    def _as_asked(self, response: Json) -> Json:
        """A response repeats the settings of its request."""
        own = {name: self._given(name) for name in ("previous_response_id", "max_output_tokens") if name in response}
        if "tools" in response:
            own["tools"] = [tool for tool in objects(response["tools"]) if tool.get("name") != self.name]
        return response | own | self._head


def _outputs(results: Mapping[str, str]) -> list[Json]:
    return [{"type": "function_call_output", "call_id": call, "output": text} for call, text in results.items()]


def _stands_alone(reasoning: Json) -> bool:
    return bool(reasoning.get("encrypted_content") or reasoning.get("content"))
