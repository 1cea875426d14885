"""Reads a user's file as text, whichever editor or spreadsheet saved it."""

import math
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import CharsetMatch, from_bytes

from .errors import InputError

_ENCODINGS = {"utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}
"""The encodings that the manual promises, each with its rank. The last two are UTF-16 with no byte-order mark."""
_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an old Excel (.xls) or Word file",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF",
    b"PAR1\x15": "a Parquet file",
    b"{\\rtf": "a rich text (RTF) document",
}


class EncodingError(InputError):
    """Raised for a file that may be text, but in none of the encodings that are read without being named."""


class DecodedText(NamedTuple):
    """A file's text, with a note for the user if its encoding had to be assumed."""

    text: str
    note: str | None = None


def read_text(path: Path) -> str:
    """The file's text, as `decode` gives it."""
    return decode(read_bytes(path), str(path))


def encoding_note(path: Path) -> str | None:
    """What the user should be told if this is a text file that is not Unicode."""
    try:
        return decoded_text(read_bytes(path), str(path)).note
    except InputError:
        return None


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder. Give the path of a file.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check the path and its permissions.") from None


def unfenced(text: str) -> str:
    """Without the Markdown fence that a copy from a chat or a page has around it. Lines keep their numbers."""
    opening = re.match(r"\s*(`{3,}|~{3,})[\w ]*(?=\n)", text)
    if not opening:
        return text
    return "\n" * opening[0].count("\n") + text[opening.end() :].rstrip().removesuffix(opening[1])


def with_plain_line_ends(text: str) -> str:
    return re.sub(r"\r(?<!\r\r)\r*\n", "\n", text).replace("\r", "\n")


def most_unpacked(size: int) -> int:
    """The bytes to which a file of this size may grow, by decompression or by YAML's aliases."""
    return max(64 * 2**20, 100 * size)


def decode(data: bytes, name: str) -> str:
    """Text with no byte-order mark and with \\n for every line end. `name` stands for the file in errors."""
    return decoded_text(data, name).text


def decoded_text(data: bytes, name: str, encoding: str | None = None) -> DecodedText:
    """The text as `decode` gives it, but in `encoding` if the user has named one."""
    for start, kind in _FORMATS.items():
        if data.startswith(start):
            raise InputError(f"{name}: this is {kind}, not a text file. Save its content as UTF-8 text.")
    if encoding is not None:
        try:
            return DecodedText(_normalized(data.decode(encoding), name))
        except UnicodeError as error:
            line = data[: getattr(error, "start", 0)].count(b"\n") + 1
            raise InputError(f"{name}:{line}: not valid {encoding} text. Correct or remove `encoding:`.") from None
    # An eval set may hold any symbols, so no reading is ruled out for looking unlike prose.
    matches = from_bytes(data, cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False)
    match = min((each for match in matches for each in (match, *match.submatch)), key=_rank, default=None)
    if match is None or (data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) and not match.bom):
        raise EncodingError(f"{name}: this is binary, or not valid UTF-16, UTF-8 or Windows-1252. Save it as UTF-8.")
    text = _normalized(str(match), name)
    if match.bom or b"\0" in data or match.encoding == "utf_8":
        return DecodedText(text)
    _refuse_unless_western(data, name, match.encoding)
    return DecodedText(text, _assumed(text, name))


def _normalized(text: str, name: str) -> str:
    if "\0" in text:
        line = text.partition("\0")[0].count("\n") + 1
        raise InputError(f"{name}:{line}: a NUL character, as in a binary file. Remove it, or save as UTF-8 text.")
    return with_plain_line_ends(text.lstrip("\ufeff").removesuffix("\x1a"))


def _assumed(text: str, name: str) -> str:
    """Shows a few of the words that another code page would spell differently."""
    words = dict.fromkeys(word[:30] for word in re.findall(r"[^\s,;\"']+", text) if not word.isascii())
    shown = ", ".join(map(repr, list(words)[:3]))
    return f"{name} is not Unicode, so it was read as Windows-1252, giving {shown}. If that is wrong, save it as UTF-8."


def _rank(match: CharsetMatch) -> tuple[bool, int, bool, int]:
    """Orders the valid readings. The library's own order takes UTF-8 with many symbols for Windows-1252."""
    start = str(match)[:400]
    is_full_of_nuls = start.count("\0") > len(start) / 4
    return is_full_of_nuls, _ENCODINGS[match.encoding], "\n" not in str(match), -sum(map(str.isascii, start))


def _refuse_unless_western(data: bytes, name: str, encoding: str) -> None:
    """Nearly any bytes are valid Windows-1252, so damaged UTF-8 and other alphabets would be garbled unnoticed."""
    if not data.decode("utf-8", "ignore").isascii():
        line = re.split("[\udc80-\udcff]", data.decode("utf-8", "surrogateescape"))[0].count("\n") + 1
        raise EncodingError(f"{name}:{line}: not valid UTF-8 text. Save the file as UTF-8.")
    # Western words have an accented letter here and there. Misread, other alphabets have nothing else.
    runs = [len(run) for run in re.findall(rb"[\xc0-\xff]+", data)]
    words = [length for length in runs if length >= 4]
    if encoding != "cp1252" or (len(words) >= 3 and 2 * sum(words) > sum(runs)):
        raise EncodingError(f"{name}: this looks like text in a code page such as Cyrillic or Greek. Save it as UTF-8.")
