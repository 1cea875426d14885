"""A limit on the depth of the JSON in a file, so that the code which walks it need not fear Python's own limit."""

import json
from typing import Any

MOST_LEVELS = 100


def is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MOST_LEVELS + 1):
        holders = [each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)]
        if not holders:
            return False
        level = [each for holder in holders for each in holder]
    return True


def json_or_text(cell: str) -> Any:
    """The JSON in a table's cell, or else its text."""
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        return cell
    return cell if is_too_deep(value) else value
