"""Estimates the memory that JSON takes once parsed, without parsing it. No I/O."""

_MIB = 2**20
_PARSED_BYTES = {b"{": 130, b"[": 90, b",": 32, b'"': 12}
"""The memory that Python needs for what each of these marks begins."""
_UNMARKED = bytes(set(range(256)) - {mark[0] for mark in _PARSED_BYTES})


def text_size(data: bytes) -> int:
    """The most that JSON's strings take once parsed. One emoji makes every character of its string take four bytes."""
    return len(data) if data.isascii() and b"\\u" not in data else 4 * len(data)


def parsed_size(data: bytes) -> int:
    """The most that a JSON document takes once parsed."""
    return text_size(data) + values_size(data)


def marks_size(data: bytes) -> int:
    """The most that the values in a piece of JSON take once parsed, apart from their text."""
    marks = data.translate(None, _UNMARKED)
    return sum(marks.count(mark) * size for mark, size in _PARSED_BYTES.items())


def values_size(data: bytes) -> int:
    """As `marks_size`, for a whole document. If that is much, marks that are only text in a string are left out."""
    if (size := marks_size(data)) < 16 * _MIB:
        return size
    marks, size, in_string = data.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _UNMARKED), 0, 0
    for start in range(0, len(marks), _MIB):
        pieces = marks[start : start + _MIB].split(b'"')
        size += marks_size(b"".join(pieces[in_string::2])) + (len(pieces) - 1) * _PARSED_BYTES[b'"']
        in_string = (in_string + len(pieces) - 1) % 2
    return size
