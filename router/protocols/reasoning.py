"""Keeps what a model needs of its own reasoning on the next turn, and puts it back into that turn's history. No I/O.

A reasoning state is a JSON object, which travels in a seal. Each of its keys may be missing:

- `by`: the author. Seals of the first release have none.
- `block`, `blocks`: signed or redacted thinking.
- `field`: where the provider wrote the plain text, which the client sends back beside the seal.
- `details`: OpenRouter's `reasoning_details`.
- `calls`: Gemini's thought signature for each tool call id. `signature` is that of the message itself.
"""

from ..json_size import parsed_size
from ..wire import dumps
from .base import Json, an_object, objects, texts
from .seals import bare_id, signature_in_id

STATES = "reasoning_states"
"""Where a reader leaves the states that came with an assistant's message, until their author is checked."""
IS_OWN = "reasoning_is_own"
"""Marks a message whose reasoning the model is known to have written. Adapting the history removes the mark."""
TEXT_FIELDS = ("reasoning_content", "reasoning")
PARTS_FIELD = "thinking_parts"
"""Stands for Mistral's reasoning, which is written as parts of the content."""


def thought_signature(holder: Json) -> str:
    """Gemini's signature of a tool call or a message, from where its Chat endpoint or litellm puts it."""
    places = (an_object(holder.get("extra_content")).get("google"), holder.get("provider_specific_fields"))
    found = texts(*(an_object(each).get("thought_signature") for each in places), signature_in_id(holder.get("id")))
    return found[0] if found else ""


def note_state(state: Json, delta: Json) -> int:
    """Adds what a message, or a streamed part of one, holds beside its thinking blocks and tool calls.

    Gives about how many bytes the state has grown by.
    """
    grown = 0
    if signature := thought_signature(delta):
        state["signature"] = signature
    by_litellm = an_object(delta.get("provider_specific_fields")).get("reasoning_details")
    for detail in objects(delta.get("reasoning_details") or by_litellm):
        details = state.setdefault("details", [])
        if details and _continues(details[-1], detail):
            grown += _go_on(details[-1], detail)
        else:
            details.append(dict(detail))
            grown += parsed_size(dumps(detail))
    return grown


_PIECES = ("text", "summary")


def _go_on(last: Json, detail: Json) -> int:
    grown = 0
    for name, value in detail.items():
        if value and name in _PIECES:
            # Python extends a string in place only if nothing else refers to it. A copy each time would be quadratic.
            text, last[name] = last.get(name) or "", None
            text += value
            last[name], grown = text, grown + len(value)
        elif value and last.get(name) != value:
            last[name], grown = value, grown + parsed_size(dumps({name: value}))
    return grown


def _continues(last: Json, detail: Json) -> bool:
    is_same = all(last.get(name) == detail.get(name) for name in ("type", "index"))
    return is_same and not last.get("signature") and "data" not in detail


def restore(message: Json, state: Json, for_litellm: bool) -> None:
    """Puts a state back into an assistant's message. Its `text` is what the client sent beside the seal."""
    if blocks := objects([state.get("block"), *objects(state.get("blocks"))]):
        message.setdefault("thinking_blocks", []).extend(blocks)
    if (text := state.get("text")) and state.get("field") in TEXT_FIELDS:
        message[state["field"]] = message.get(state["field"], "") + text
    elif text and state.get("field") == PARTS_FIELD:
        message.setdefault(PARTS_FIELD, []).append({"type": "thinking", "thinking": [{"type": "text", "text": text}]})
    if details := objects(state.get("details")):
        message.setdefault("reasoning_details", []).extend(details)
    if "by" in state and not for_litellm and message.keys() & {*TEXT_FIELDS, "reasoning_details"}:
        message[IS_OWN] = True
    signed = [(call, an_object(state.get("calls")).get(bare_id(call["id"]))) for call in message.get("tool_calls", [])]
    for holder, signature in [*signed, (message, state.get("signature"))]:
        if texts(signature) and for_litellm:
            holder["provider_specific_fields"] = {"thought_signature": signature}
        elif texts(signature):
            holder["extra_content"] = {"google": {"thought_signature": signature}}
