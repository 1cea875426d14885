"""Text from a user's file, whichever editor or spreadsheet saved it."""

import codecs
import re
from pathlib import Path

from .errors import InputError

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an old Excel (.xls) or Word file",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF",
    b"PAR1\x15": "a Parquet file",
    b"{\\rtf": "a rich text (RTF) document",
}


def read_text(path: Path) -> str:
    """The file's text, as `decode` gives it."""
    return decode(read_bytes(path), str(path))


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


def decode(data: bytes, name: str) -> str:
    """Text with no byte-order mark and with \\n for every line end. `name` stands for the file in errors."""
    for start, kind in _FORMATS.items():
        if data.startswith(start):
            raise InputError(f"{name}: this is {kind}, not a text file. Save its content as UTF-8 text.")
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if b"\0" in data and encoding == "utf-8":
            raise _binary(name) from None
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(f"{name}:{line}: not valid {encoding.upper()} text. Save the file as UTF-8.") from None
    if encoding == "windows-1252" and _is_another_script(data):
        raise InputError(f"{name}: this looks like text in a code page such as Cyrillic or Greek. Save it as UTF-8.")
    if "\0" in text:
        line = text.partition("\0")[0].count("\n") + 1
        raise InputError(f"{name}:{line}: a NUL character, as in a binary file. Remove it, or save as UTF-8 text.")
    return re.sub(r"\r+\n|\r", "\n", text.lstrip("\ufeff").removesuffix("\x1a"))


def _is_another_script(data: bytes) -> bool:
    """Western words have an accented letter here and there. Misread, other alphabets have nothing else."""
    runs = [len(run) for run in re.findall(rb"[\xc0-\xff]+", data)]
    words = [length for length in runs if length >= 4]
    return len(words) >= 3 and 2 * sum(words) > sum(runs)


def _binary(name: str) -> InputError:
    return InputError(f"{name}: this is a binary file. Save its content as UTF-8 text.")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:400]
    if b"\0" in head:
        even, odd = head[0::2].count(0), head[1::2].count(0)
        if max(even, odd) > len(head) / 4 > 4 * min(even, odd):
            return "utf-16-le" if odd > even else "utf-16-be"
        return "utf-8"
    # A file with any UTF-8 character is UTF-8, if damaged: Windows-1252 would garble the sound part.
    return "utf-8" if data.isascii() or not data.decode("utf-8", "ignore").isascii() else "windows-1252"
