"""Reads the verdict in a judge's reply. No I/O."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import json_repair

from .matching import spoken
from .unscored import Unscored

_CLAIM = re.compile(r"(?i)score[^\w.]{1,20}(\d{0,9}\.?\d{1,20})")
_VERDICT_OPENING = re.compile(r"(?i)\{\s*[\"'“]?(?:reason|reasoning|explanation|score)[\"'”]?\s*:")
_SCORE_KEY = re.compile(r"(?i)\bscore\\?[\"'”]?\s*:")
_OPENING = re.compile(rf'{_VERDICT_OPENING.pattern}|\{{\s*"')
_LONGEST_REPAIRED = 8000
_MOST_BROKEN = 200
"""Objects that are not JSON. Each takes a pass over the reply, and a judge that writes more is repeating itself."""


@dataclass(frozen=True)
class Verdict:
    """A score from 0 to 1, and the judge's reason for it."""

    score: float
    reason: str


class _Mention(NamedTuple):
    """A score in a judge's reply."""

    score: float | None
    reason: str
    text: str


def parse_verdict(reply: str, record: str = "") -> Verdict | Unscored:
    """The reply's last JSON object that has a score, whatever stands around it; else a bare or labelled number.

    A verdict that may be a quotation from the record does not count, and nor does a draft in the judge's thinking.
    """
    if not (said := spoken(reply)).strip() and reply.strip():
        return Unscored(f"the judge's reply is all thinking, with no verdict after it: {reply[-200:]!r}")
    reply = said
    bare = re.sub(r"```\w*|\*", "", reply).strip()
    labels = re.finditer(r"(?im)^[ \t]*score\s*[:=]\s*(\d+(?:\.\d+)?|\.\d+)\.?\s*$", bare)
    found = [*(_Mention(_number(label[1]), "", label[0]) for label in labels), *_objects(reply)]
    claimed, said = {float(score) for score in _CLAIM.findall(record)}, _letters(record)

    def is_quoted(mention: _Mention) -> bool:
        return _letters(mention.text) in said or (mention.score in claimed and _letters(mention.reason) in said)

    only_a_score = re.fullmatch(r"(?i)\W*(score\W+)?\d[\d.]*+\W*", bare)
    own = [mention for mention in found if only_a_score or not is_quoted(mention)]
    if found and not own:
        return Unscored(f"the judge's reply only repeats a score from the record: {reply[:200]!r}")
    score, reason, _ = own[-1] if own else _Mention(_number(bare), "", bare)
    if score is None:
        return Unscored(f"the judge's reply has no score: {reply[:200]!r}")
    if not 0 <= score <= 1:
        return Unscored(f"the judge gave {score}, which is not in 0..1")
    if score in claimed and any(other.score != score for other in own):
        return Unscored(f"the judge's reply has several scores, and the last is also in the record: {reply[:200]!r}")
    return Verdict(score, (reason or ("" if only_a_score else bare))[:2000])


def _objects(reply: str) -> Iterator[_Mention]:
    decoder, end, broken = json.JSONDecoder(strict=False), 0, 0
    while opening := _OPENING.search(reply, end):
        start = opening.start()
        try:
            value, end = decoder.raw_decode(reply, start)
        except (ValueError, RecursionError):
            if (broken := broken + 1) > _MOST_BROKEN:
                yield _Mention(None, "", reply)
                return
            if not _VERDICT_OPENING.match(reply, start):
                end = start + 1
                continue
            value, end = _repaired(reply, start)
        lowered = {key.lower(): field for key, field in value.items()}
        if "score" in lowered:
            reason = str(lowered.get("reason") or lowered.get("reasoning") or "")
            yield _Mention(_number(lowered["score"]), reason, reply[start:end])


def _repaired(reply: str, start: int) -> tuple[dict[str, Any], int]:
    """A verdict that is not quite JSON, and its end. One that is unfinished, or has two scores in it, gets none."""
    depth = 0
    for brace in re.finditer(r"[{}]", reply[start : start + _LONGEST_REPAIRED]):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            text, value = reply[start : start + brace.end()], None
            with suppress(ValueError, RecursionError):  # It is nested too deeply.
                value = json_repair.loads(text) if len(_SCORE_KEY.findall(text)) == 1 else None
            return value if isinstance(value, dict) else {"score": None}, start + len(text)
    return {"score": None}, len(reply)


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def _letters(text: str) -> str:
    """What is left of a text however it is quoted, escaped or wrapped."""
    unescaped = re.sub(r"\\(?:u[0-9a-f]{4}|[nrt])", "", text.lower())
    return re.sub(r"\W+", "", unescaped.replace(" ", ""))  # Spaces first, as a match for each takes far longer.
