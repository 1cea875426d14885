"""Text in a CSV cell stays text: a spreadsheet would run a cell that starts like a formula."""

import re

# Text that already has apostrophes before the sign gets one more, so that taking one off always restores it.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def as_text(cell: str) -> str:
    """`cell` as it is safe to write. Not for numbers, whose minus sign it would mark too."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
