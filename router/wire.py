"""Reads and writes JSON, and leaves as bytes whatever need not be decoded."""

import json
from collections.abc import Callable
from typing import Any

import msgspec

Fields = dict[str, msgspec.Raw]
"""An object whose values are left as the sender wrote them."""

_fields = msgspec.json.Decoder(Fields)
_encode = msgspec.json.Encoder().encode
_encode_as_ascii = json.JSONEncoder(separators=(",", ":")).encode


def _no_constant(name: str) -> Any:
    raise ValueError(f"{name} is not JSON")


def loads(data: bytes | msgspec.Raw, constant: Callable[[str], Any] = _no_constant) -> Any:
    """Raises ValueError. Takes the half emoji (a lone surrogate) that cut text holds and msgspec refuses."""
    try:
        try:
            return msgspec.json.decode(data)
        except msgspec.DecodeError:
            return json.loads(bytes(data), parse_constant=constant)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def dumps(value: Any) -> bytes:
    """Compact JSON. It writes a lone surrogate too, which msgspec refuses."""
    try:
        return _encode(value)
    except UnicodeEncodeError:
        return _encode_as_ascii(value).encode()


def raw(value: Any) -> msgspec.Raw:
    return msgspec.Raw(_encode_as_ascii(value).encode())


def split_object(data: bytes) -> Fields:
    """Raises ValueError."""
    try:
        return _fields.decode(data)
    except (msgspec.DecodeError, RecursionError):
        value = loads(data)
    if not isinstance(value, dict):
        raise ValueError("it is not an object")
    try:
        return {name.encode("utf-8", "replace").decode(): raw(field) for name, field in value.items()}
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def object_in(data: bytes) -> dict[str, Any]:
    """A provider's JSON object; empty if the bytes are anything else. Some write -Infinity in their logprobs."""
    try:
        value = loads(data, float)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
