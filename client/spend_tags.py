"""The tags that spend is reported by, as in `X-Rolecast-Tags`. The gateway reads them with this too."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from unicodedata import normalize

HEADER = "x-rolecast-tags"
OTHER = "(other)"
"""Stands for the sets of tags that were too many to be kept apart."""
_MOST, _LONGEST, _LONGEST_TEXT = 16, 100, 4000


@lru_cache(1024)
def canonical(text: str) -> str:
    """A set's one spelling: sorted, and joined by commas. Raises `ValueError`."""
    if len(text) > _LONGEST_TEXT:
        raise ValueError(f"The tags are too long. Give up to {_MOST}, of up to {_LONGEST} characters each.")
    tags = sorted({_tag(each) for each in normalize("NFC", text).split(",") if each.strip()})
    if len(tags) > _MOST:
        raise ValueError(f"There are {len(tags)} tags. Give up to {_MOST}.")
    keys = [tag.partition("=")[0] for tag in tags if "=" in tag]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise ValueError(f"The tag {twice[0]!r} has two values. Give it one, so that its dollars are counted once.")
    return ",".join(tags)


def from_values(tags: str | Iterable[str] | Mapping[str, object]) -> str:
    """From the header's own text, a list of tags, or values by key."""
    if isinstance(tags, str):
        return canonical(tags)
    each = [f"{key}={value}" for key, value in tags.items()] if isinstance(tags, Mapping) else [*map(str, tags)]
    if several := [tag for tag in each if "," in tag]:
        raise ValueError(f"The tag {several[0][:_LONGEST]!r} has a comma, which would make two of it.")
    return canonical(",".join(each))


def split(tags: str) -> list[str]:
    return tags.split(",") if tags else []


def _tag(text: str) -> str:
    parts = [" ".join(part.split()) for part in text.split("=", 1)]
    tag = "=".join(parts)
    if len(tag) > _LONGEST:
        raise ValueError(f"The tag that starts {tag[:30]!r} is too long. Give up to {_LONGEST} characters.")
    if not all(parts) or not tag.isprintable():
        raise ValueError(f"{tag!r} is not a tag. Write a label or key=value, in printable characters.")
    if OTHER in parts:
        raise ValueError(f"{OTHER!r} has a meaning of its own in spend reports. Choose another word.")
    return tag
