"""The JSON values in a file, each with its place. JSON Lines are read a few at a time, so they may be of any size."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from ...config.errors import InputError
from ...config.text import decoded_text, read_bytes, unfenced
from ..datasets.formats.json_items import json_values
from .messages import is_message

EXAMPLE = '{"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}], "score": 1}'
BATCH_BYTES = 2**22
MAX_WHOLE_BYTES = 2**28
"""The most that is parsed at once: one line, or a file that is not JSON Lines."""


def values_in(path: Path, notes: list[str]) -> Iterator[tuple[str, Any]]:
    """Each value after its `file:line`. `notes` gets what the user should know of the file's encoding."""
    if not path.exists() or path.is_dir():
        read_bytes(path)  # Raises the error that names the cause.
    with ExitStack() as stack:
        plain = stack.enter_context(path.open("rb"))
        file = stack.enter_context(gzip.GzipFile(fileobj=plain)) if plain.peek(2)[:2] == b"\x1f\x8b" else plain
        noted = len(notes)
        try:
            for before, batch in _batches(file, path):
                try:
                    values, note = _read(batch, str(path), is_first=not before)
                except InputError:
                    # Behind an empty line for each that came before, the error names the right one.
                    _read(b"\n" * before + batch, str(path), is_first=not before)
                    raise
                notes += [note] if note and len(notes) == noted else []
                for line, value in values:
                    yield f"{path}:{before + line}", value
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(f"{path}: the gzip archive is cut short or damaged. Download it again.") from None


def _read(batch: bytes, name: str, is_first: bool) -> tuple[list[tuple[int, Any]], str | None]:
    """The values with their lines, and a note on the encoding."""
    text, note = decoded_text(batch, name)
    text = unfenced(text)
    if is_first and text.lstrip()[:1] not in "{[#/":  # The parser explains a comment.
        raise InputError(f"{name}: this does not begin as JSON does. Export it as JSON or JSON Lines.")
    return _values(text, name), note


def _values(text: str, name: str) -> list[tuple[int, Any]]:
    """A bare list of messages is one value, whether it is a line or the whole file."""
    if re.match(r"\s*\[.*\][ \t]*\n\s*\[", text):
        return json_values(f"[{text}]", name, EXAMPLE)
    values = json_values(text, name, EXAMPLE)
    if re.match(r"\s*\[", text) and values and all(is_message(value) for _, value in values):
        return [(values[0][0], [value for _, value in values])]
    return values


def _batches(file: BufferedIOBase, path: Path) -> Iterator[tuple[int, bytes]]:
    """Whole lines, after the number of those that came before."""
    batch, before = file.read(BATCH_BYTES) + file.readline(MAX_WHOLE_BYTES), 0
    first = batch.lstrip(b"\xef\xbb\xbf \r\n").partition(b"\n")[0].strip()
    if first[:1] + first[-1:] not in (b"{}", b"[]"):
        batch += file.read(MAX_WHOLE_BYTES)
    while batch:
        if len(batch) > MAX_WHOLE_BYTES:
            raise InputError(
                f"{path}:{before + 1}: more than {MAX_WHOLE_BYTES >> 20} MB in one piece. Export it as JSON Lines in "
                "UTF-8, which may be of any size, or in several files."
            )
        yield before, batch
        before += batch.count(b"\n")
        batch = file.read(BATCH_BYTES) + file.readline(MAX_WHOLE_BYTES)
