"""Finds the final answer that a text marks as such: `\\boxed{18}`, `#### 18`, `Answer: 18` or `<answer>18</answer>`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .markup import without_markup

_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")
_BETWEEN_BOXES = re.compile(r"(?:[\s$,]|\\[()\[\], ]|\\q?quad|\\text|[{}]|\bor\b|\band\b){1,40}")
_TAGGED = re.compile(r"<(answer|final_answer)>((?:(?!<\1>).)*?)</\1>", re.IGNORECASE | re.DOTALL)
# Four hashes also begin a Markdown heading, which is neither the last line nor a bare number.
_HASHES = re.compile(r"(?<![#\w])####(?!#)[ \t]*(?:(\S[^\n]{0,500}?)\s*\Z|([-$\d.,/]+)[ \t\r]*$)", re.MULTILINE)
_KIND = r"(?:(?:the|my|our)\s)?(?:(?:final|correct|right|best|short|exact)\s)?"
_LABEL = re.compile(
    rf"(?:^[ \t#>*_-]{{0,12}}|(?<=[.!?,;] )[*_]{{0,3}}|\*\*|\b(?=final\s)|\b(?:so|thus|therefore)\s){_KIND}"
    r"(?:answer|答案)[*_ ]{0,4}(?:[:：=]|\r?$)",
    re.IGNORECASE | re.MULTILINE,
)
_PHRASE = re.compile(
    r"(?:\b(?:the|my|our|final|correct)\s(?:\w+\s)?answer|\b(?:correct|right|best)\s(?:option|choice)|^answer)"
    r"\s(?:is|would be|must be|should be)\b[*_]{0,3}:?"
    r"(?!\s(?:not|clear|obvious|simple|correct|right|wrong|incorrect|below|above|as follows|based|in the)\b)|答案是",
    re.IGNORECASE | re.MULTILINE,
)
_SIGN_OFF = re.compile(r"(?<!\s)\s*I hope it is correct\.?$")
_FIELD = re.compile(
    r"(?im)^[ \t*-]*(?!(?:\w+ )?(?:answer|reason|explanation|solution|step|thought|question))\w+(?: \w+)?\**:\W*\w"
)
_FEW_WORDS = 8
_LAST_MARKS = 8
_LONGEST_BOX = 2000


@dataclass(frozen=True)
class MarkedAnswer:
    """What a text marks as its answer."""

    written: str
    """With its markup. After a label, it is the rest of the line, or else the next line."""
    following: str = ""
    """The lines after a label's, which may go on with the answer or only explain it."""

    @property
    def line(self) -> str:
        return _SIGN_OFF.sub("", without_markup(self.written))

    @property
    def passage(self) -> str:
        """The whole answer: a line of a few words is complete, and a longer one or a list goes on to the end."""
        is_list = self.line.endswith(":") or re.match(r"\s*(?:[-*•]|\d+[.)])\s|\s*```", self.written)
        if len(self.line.split()) <= _FEW_WORDS and not is_list:
            return self.line
        return without_markup(f"{self.written}\n{self.following}")


def marked_answers(text: str, *, in_prose: bool = True) -> list[MarkedAnswer]:
    """The last one comes first, because a model may correct itself. `in_prose` also takes "the answer is 18"."""
    found = [*_boxes(text)]
    found += [(match.start(), MarkedAnswer(match[2].strip())) for match in _TAGGED.finditer(text)]
    found += [(match.start(), MarkedAnswer(match[1] or match[2])) for match in _HASHES.finditer(text)]
    for pattern in (_LABEL, _PHRASE) if in_prose else (_LABEL,):
        found += [(match.start(), _after(match)) for match in [*pattern.finditer(text)][-_LAST_MARKS:]]
    latest = sorted(found, key=lambda each: -each[0])[:_LAST_MARKS]
    return [answer for _, answer in latest if answer.line]


def is_form(text: str) -> bool:
    """Whether `Answer:` is one field among others, such as `Category:`, which all belong to the answer."""
    return bool(_LABEL.search(text) and _FIELD.search(text))


def _after(label: re.Match[str]) -> MarkedAnswer:
    rest = label.string[label.end() :]
    line_before = label.string[: label.end()].rpartition("\n")[2]
    if opened := [mark for mark in ("**", "__") if line_before.count(mark) % 2]:  # The label is in bold.
        rest = rest.replace(opened[0], "", 1)
    rest = re.sub(r"\A[*_](?=\s)", "", rest).strip()
    if formula := re.match(r"(?s)\$\$.{1,500}?\$\$|\\\[.{1,500}?\\\]|```.+?```", rest):
        return MarkedAnswer(formula[0], rest[formula.end() :])
    line, _, following = rest.partition("\n")
    return MarkedAnswer(line, following)


def _boxes(text: str) -> Iterator[tuple[int, MarkedAnswer]]:
    """Boxes side by side are one answer, so that `\\boxed{3} or \\boxed{5}` is not taken for 5."""
    written, end = "", 0
    for box in [*_BOX.finditer(text)][-_LAST_MARKS:]:
        if box.start() < end or (close := _closing_brace(text, box.end())) is None:
            continue
        content, between = text[box.end() : close].strip(), text[end : box.start()]
        is_beside = written not in ("", content) and "\n" not in between and _BETWEEN_BOXES.fullmatch(between)
        written, end = f"{written}, {content}" if is_beside else content, close + 1
        yield box.start(), MarkedAnswer(written)


def _closing_brace(text: str, start: int) -> int | None:
    depth = 1
    for brace in re.finditer(r"(?<!\\)[{}]", text[start : start + _LONGEST_BOX]):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return start + brace.start()
    return None
