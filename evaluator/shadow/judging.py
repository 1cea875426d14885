"""What the judge is asked about two replies, and what its answers in both orders come to. No I/O."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal

from ...config.schema import Judge
from ...router.metering.tracing import clip
from ...router.protocols.base import Request, leniently
from ...router.wire import dumps
from ..scoring.judge_input import JudgeInput
from .replies import Reply

JudgeFlaw = Literal["failed", "position", "ties"]
"""Why a judge's verdicts decide nothing: it gave few, it went by the order of the replies, or it saw no difference."""
Scores = Sequence[float | None]
"""For the reply that stood first: with the candidate's first, and then with the champion's. None for a failure."""

_RUBRIC = """\
The record has an agent's conversation so far, and two replies that could come next: Reply A and Reply B. A reply may \
call tools, which have not run yet. Compare the two as the next step towards work that meets this standard:

{rubric}

Their order and their length say nothing. The score is 1 if Reply A is the better step, 0 if Reply B is, and 0.5 if \
they are about as good."""
_CONVERSATION_CHARACTERS, _TOOL_CHARACTERS = 24_000, 6000
_FEWEST_PREFERENCES, _LEAST_PREFERRED = 2, 0.15


def comparing(judge: Judge) -> Judge:
    """The agent's judge, with a rubric that compares two replies by its own."""
    return judge.model_copy(update={"rubric": _RUBRIC.format(rubric=judge.rubric)})


def conversation_of(request: Request) -> str:
    said = tuple(f"{speaker}: {text}" for speaker, text in request.endpoint.transcript(request))
    text = JudgeInput(said).text(_CONVERSATION_CHARACTERS)
    if tools := leniently(request, "tools"):
        text = f"tools: {clip(dumps(tools).decode(), _TOOL_CHARACTERS)}\n{text}"
    return clip(text, 2 * _CONVERSATION_CHARACTERS)


def pair_record(conversation: str, first: Reply, second: Reply) -> JudgeInput:
    """It names no model."""
    parts = {"The conversation so far": conversation, "Reply A": first, "Reply B": second}
    return JudgeInput(tuple(f"## {title}\n{text}\n" for title, text in parts.items()))


def preference_in(scores: Scores) -> float | None:
    """From -1 to 1, for the candidate. A judge that picks the same place in both orders gives 0."""
    match scores:
        case [float(own_first), float(champion_first)]:
            return (_side(own_first) - _side(champion_first)) / 2
    return None


def judge_flaw(kinds: Collection[Counter[str]]) -> JudgeFlaw | None:
    """Takes each model's count of each `verdict_kind`. A judge counts once it often prefers a side for one model."""
    total = sum(kinds, Counter[str]())
    if 2 * total["failed"] > total.total():
        return "failed"
    if not total or any(own["preferred"] >= max(_FEWEST_PREFERENCES, _LEAST_PREFERRED * own.total()) for own in kinds):
        return None
    return "position" if total["position"] > total["ties"] else "ties"


def _side(score: float) -> int:
    return (score > 0.6) - (score < 0.4)


def verdict_kind(scores: Scores) -> str:
    """`failed`, `preferred`, `position` or `ties`."""
    if (preference := preference_in(scores)) is None:
        return "failed"
    return "preferred" if preference else "position" if _side(scores[0] or 0.0) else "ties"
