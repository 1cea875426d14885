"""Gathers Chat's deltas into blocks that follow each other, as Messages and Responses need them. No I/O."""

import json
import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Literal

from ...config.prices import Usage
from .base import Json, objects, texts
from .reasoning import PARTS_FIELD, TEXT_FIELDS, note_state, thought_signature
from .seals import bare_id, sealed

ID_MARK = "rolecast"
"""Starts the ids that the gateway makes, so that none is later sent to a provider as one of its own."""
_MOST_CALLS = 1000
_BYTES_A_BLOCK = 1000
_MOST_FAILED_CHECKS = 64
"""Each parses all of a call's arguments so far. After so many, the blocks behind that call wait for the reply's end."""


@dataclass(frozen=True, slots=True)
class Author:
    """The model that writes a reply, as its seals name it."""

    name: str = ""
    is_claude: bool = False
    """Its signed thinking is shown to clients as it is, since every host of Claude takes it."""


@dataclass(slots=True)
class Block:
    """One stretch of a reply: text, a refusal, thinking or a tool call."""

    kind: Literal["text", "refusal", "thinking", "tool"]
    pieces: list[str] = field(default_factory=list)
    call_id: str = ""
    name: str = ""
    """The tool's, or that of the field in which the provider wrote its reasoning."""
    signature: str = ""
    redacted: str = ""
    state: Json = field(default_factory=dict)
    """The reasoning state that a thinking block carries beside its own text and signature."""
    id: str = field(default_factory=lambda: ID_MARK + os.urandom(8).hex())
    has_whole_arguments: bool = False
    pieces_checked: int = 0
    """How many pieces it had when `has_whole_arguments` was set."""
    failed_checks: int = 0

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    @property
    def signed(self) -> Json | None:
        if self.redacted:
            return {"type": "redacted_thinking", "data": self.redacted}
        return {"type": "thinking", "thinking": self.text, "signature": self.signature} if self.signature else None

    def seal(self, author: Author) -> str:
        """Clients send this back unread, so it carries what the model needs to go on with its reasoning."""
        own = {"block": self.signed} if self.signed else {"field": self.name}
        return sealed({"by": author.name} | own | self.state)


class Blocks:
    """Gathers a Chat reply's deltas into blocks, and gives each tool call an id of its own.

    Reasoning that has no text gets a block only beside a tool call, where the model needs it back. Many clients take
    the first block of a plain answer for its text.
    """

    def __init__(self) -> None:
        self.all: list[Block] = []
        self.calls: list[Block] = []
        self.shows_textless = False
        """Signed thinking gets a block even if it has no text."""
        self._by_index: dict[Any, tuple[Block, Any]] = {}
        self._call_ids: set[str] = set()
        self._state: Json = {}
        self._state_bytes = 0

    @property
    def kept_bytes(self) -> int:
        """About what is held beside the text."""
        return _BYTES_A_BLOCK * len(self.all) + self._state_bytes

    def take(self, delta: Json, is_whole: bool = False) -> None:
        """A delta, or a whole message."""
        thoughts = objects(delta.get("thinking_blocks"))
        for thought in thoughts:
            self._think(thought)
        for name in TEXT_FIELDS:
            if not thoughts and texts(delta.get(name)):
                self._last("thinking", name).pieces.append(delta[name])
                break
        self._state_bytes += note_state(self._state, delta)
        if (content := delta.get("content")) and isinstance(content, str):
            self._last("text").pieces.append(content)
        for part in objects(content):
            if thinking := thinking_in(part):
                self._last("thinking", PARTS_FIELD).pieces.append(thinking)
            elif texts(part.get("text")):
                self._last("text").pieces.append(part["text"])
        if delta.get("refusal"):
            self._last("refusal").pieces.append(delta["refusal"])
        for call in objects(delta.get("tool_calls")):
            self._call(call, is_whole)

    def end(self) -> None:
        self._place_state(is_needed=bool(self.calls))

    def _think(self, thought: Json) -> None:
        text, signature = thought.get("thinking") or "", thought.get("signature") or ""
        self._state_bytes += len(signature) + len(thought.get("data") or "")
        if thought.get("type") == "redacted_thinking":
            self.all.append(Block("thinking", redacted=thought["data"]))
        elif signature and not (text or self.shows_textless or self._is_open("thinking")):
            self._state.setdefault("blocks", []).append({"type": "thinking", "thinking": "", "signature": signature})
        elif text or signature:
            block = self._last("thinking", "reasoning_content")
            block.signature = signature
            if text and not (signature and text == block.text):  # litellm repeats the text with its signature.
                block.pieces.append(text)

    def _call(self, call: Json, is_whole: bool) -> None:
        function, signature = call.get("function") or {}, thought_signature(call)
        block, given_id = self._by_index.get(call.get("index"), (None, None))
        if is_new := block is None or is_whole or _starts_another(call, block, given_id):
            if len(self.calls) >= _MOST_CALLS:
                raise ValueError(f"it has over {_MOST_CALLS} tool calls")
            block = Block("tool", call_id=bare_id(call.get("id")))
            if not block.call_id.strip() or block.call_id in self._call_ids:
                block.call_id = f"call_{block.id}"
            self._call_ids.add(block.call_id)
            self._by_index[call.get("index")] = block, call.get("id")
        assert block is not None
        if signature:
            self._state.setdefault("calls", {})[block.call_id] = signature
            self._state_bytes += len(signature)
        if is_new:
            # Behind a call that is still being written, a block would have to wait. It comes at the end instead.
            self._place_state(is_needed=not self.calls)
            self.all.append(block)
            self.calls.append(block)
        block.name = block.name or function.get("name") or ""
        if arguments := function.get("arguments"):
            block.pieces.append(arguments if isinstance(arguments, str) else json.dumps(arguments))

    def _place_state(self, is_needed: bool) -> None:
        """Puts the state that has gathered into the last block if that is thinking, or else into a new one."""
        if not self._state:
            return
        if self.all and self.all[-1].kind == "thinking" and not self.all[-1].state:
            self.all[-1].state, self._state = self._state, {}
        elif is_needed:
            self.all.append(Block("thinking", state=self._state))
            self._state = {}

    def _is_open(self, kind: str) -> bool:
        return bool(self.all) and self.all[-1].kind == kind and not (self.all[-1].signature or self.all[-1].redacted)

    def _last(self, kind: Any, name: str = "") -> Block:
        if not self._is_open(kind):
            if kind != "thinking":
                self._place_state(is_needed=False)
            self.all.append(Block(kind, name=name))
        return self.all[-1]


def _starts_another(call: Json, block: Block, given_id: Any) -> bool:
    """Some servers number every call 0, some give every call the same id or none, and some repeat a call's name."""
    function = call.get("function") or {}
    if not function.get("name") or not block.name:
        return False
    if function["name"] != block.name or (call.get("id") and call["id"] != given_id):
        return True
    opens = str(function.get("arguments") or "").lstrip().startswith("{") or call.get("id") == ""
    return opens and _has_whole_arguments(block)


def thinking_in(part: Json) -> str:
    """The text of one of Mistral's thinking parts."""
    thinking = part.get("thinking")
    return "".join(texts(thinking, *(each.get("text") for each in objects(thinking))))


class Writer(ABC):
    """Writes a Chat reply in a client's protocol."""

    dropped: tuple[str, ...] = ()
    """The hints that the request lost in translation, each as `name:dropped`."""
    _author = Author()

    def set_author(self, author: Author) -> None:
        self._author = author

    @property
    @abstractmethod
    def kept_bytes(self) -> int:
        """About what is held of a stream, beside its text."""

    @abstractmethod
    def body(self, completion: Json, usage: Usage) -> Json: ...

    @abstractmethod
    def take(self, chunk: Json, usage: Usage | None) -> bytes:
        """`usage` is what the provider has reported so far."""

    def text(self, piece: str) -> bytes:
        """Takes a chunk that holds nothing but text. Most chunks do, so writers have a short path for it."""
        return self.take({"choices": [{"index": 0, "delta": {"content": piece}}]}, None)

    @abstractmethod
    def end(self, usage: Usage) -> bytes:
        """Called only for a stream that the provider finished."""


class BlockWriter(Writer):
    """A writer for protocols that stream one block after another, each with a start and an end."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._id = os.urandom(12).hex()
        self._blocks = Blocks()
        self._finish: str | None = None
        self._started = False
        self._index = 0
        self._written: int | None = None
        """How many pieces of the block at `_index` have been sent. None before its start has."""

    @property
    def kept_bytes(self) -> int:
        return self._blocks.kept_bytes

    def body(self, completion: Json, usage: Usage) -> Json:
        self._read(completion, "message")
        self._blocks.end()
        return self._whole(usage)

    def take(self, chunk: Json, usage: Usage | None) -> bytes:
        self._read(chunk, "delta")
        return self._flush(usage, ended=False)

    def text(self, piece: str) -> bytes:
        blocks = self._blocks.all
        if not piece or self._written is None or self._index != len(blocks) - 1 or blocks[-1].kind != "text":
            return super().text(piece)
        blocks[-1].pieces.append(piece)
        self._written += 1
        return self._add(self._index, blocks[-1], piece)

    def end(self, usage: Usage) -> bytes:
        self._blocks.end()
        return self._flush(usage, ended=True) + self._stop(usage)

    def _read(self, message: Json, part: str) -> None:
        self._model = message.get("model") or self._model
        for choice in objects(message.get("choices"))[:1]:
            self._blocks.take(choice.get(part) or {}, is_whole=part == "message")
            self._finish = choice.get("finish_reason") or self._finish

    def _flush(self, usage: Usage | None, ended: bool) -> bytes:
        """Parallel tool calls may come interleaved, so later blocks wait until a call's arguments are whole."""
        events, blocks = [] if self._started else [self._start(usage)], self._blocks.all
        self._started = True
        while self._index < len(blocks):
            block = blocks[self._index]
            if block.kind == "tool" and not block.name and not ended:
                break
            if self._written is None:
                events.append(self._open(self._index, block))
            if text := "".join(block.pieces[self._written or 0 :]):
                events.append(self._add(self._index, block, text))
            self._written = len(block.pieces)
            if not ended and (block is blocks[-1] or (block.kind == "tool" and not _may_close(block))):
                break
            events.append(self._close(self._index, block))
            self._index, self._written = self._index + 1, None
        return b"".join(events)

    @abstractmethod
    def _whole(self, usage: Usage) -> Json: ...

    @abstractmethod
    def _start(self, usage: Usage | None) -> bytes: ...

    @abstractmethod
    def _open(self, index: int, block: Block) -> bytes: ...

    @abstractmethod
    def _add(self, index: int, block: Block, text: str) -> bytes: ...

    @abstractmethod
    def _close(self, index: int, block: Block) -> bytes: ...

    @abstractmethod
    def _stop(self, usage: Usage) -> bytes: ...


def arguments_of(block: Block) -> Json | None:
    try:
        arguments = json.loads(block.text)
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None


def _may_close(block: Block) -> bool:
    return block.failed_checks < _MOST_FAILED_CHECKS and _has_whole_arguments(block)


def _has_whole_arguments(block: Block) -> bool:
    """It is asked at every chunk, so the arguments are parsed only if they have grown, and could end here."""
    if block.pieces_checked != len(block.pieces):
        block.pieces_checked = len(block.pieces)
        last = next(filter(None, map(str.rstrip, reversed(block.pieces))), "")
        block.has_whole_arguments = last.endswith("}") and arguments_of(block) is not None
        block.failed_checks += last.endswith("}") and not block.has_whole_arguments
    return block.has_whole_arguments


def free_text_of(block: Block) -> str:
    """The input of a freeform tool, which the model called as a function."""
    text = (arguments_of(block) or {}).get("input")
    return text if isinstance(text, str) else block.text
