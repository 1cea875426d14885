"""The review of a judge, as the admin API gives it: the next session to label, and where judge and people differ."""

import re
from json import loads
from random import Random

from msgspec import Struct

from ...bandit.stats.agreement import agrees
from ...config.settings import Combo, in_role_order
from ...evaluator.scoring.judge_input import Turn, without_repeats
from ...store.db.database import Database, clean
from ...store.labels import count_answers, labelled_sessions, last_answered
from ..figures.judge import present_rubric
from ..review.drawing import next_to_label
from ..rollout.state import Transaction
from .sessions import ShownMessage
from .timestamps import Timestamp, iso

_MOST_DISAGREEMENTS = 200


class ReviewCall(Struct, frozen=True):
    """One call, with the messages that its role had not been sent before."""

    number: int
    """From 1. The middle of a very long session is left out, as it is for the judge."""
    role: str
    messages: list[ShownMessage]
    reply: str
    failed: bool


class ReviewSession(Struct, frozen=True):
    """A session to label. It has nothing that tells its combo, its models or the judge's verdict."""

    id: int
    """What a label is sent with. It is not the session's id."""
    calls: list[ReviewCall]


class Review(Struct, frozen=True):
    """The session that awaits a label, and how far the review has got."""

    session: ReviewSession | None
    """None if no judged session is left whose text is stored."""
    rubric: str | None
    labelled: int
    skipped: int
    last: int | None
    """The `id` of the session that was answered last, which an undo takes."""


class Disagreement(Struct, frozen=True):
    """A session that a person called good and the judge bad, or the other way round."""

    session: str
    started_at: Timestamp
    combo: Combo
    label: float
    labelled_by: str | None
    """The name of the reviewer's admin key, if it has one."""
    judge_score: float
    reason: str | None
    """The judge's. Retention erases it with the session's text."""


def review(database: Database, txn: Transaction, random: Random) -> Review:
    found, judge = next_to_label(database, txn, random), txn.agent.judge
    session = found and ReviewSession(found[0].serial, _blind(txn, found[1]))
    return Review(
        session, judge and judge.rubric, *count_answers(database, txn.name), last_answered(database, txn.name)
    )


def _blind(txn: Transaction, turns: list[Turn]) -> list[ReviewCall]:
    """A model may name itself. A name that is a plain word, such as `small`, stays, as other sentences use it."""
    names = {name for each in txn.settings.models.values() for name in (each.key, each.name, each.name.split("/")[-1])}
    telling = [name for name in names if re.search(r"[^\W\d].*[\d./:_-]", name)]
    pattern = re.compile(rf"(?i)(?<!\w)(?:{'|'.join(map(re.escape, sorted(telling, key=len, reverse=True)))})(?!\w)")

    def shown(text: str) -> str:
        return clean(pattern.sub("[model]", text) if telling else text)

    return [
        ReviewCall(
            turn.number,
            turn.role,
            [ShownMessage(shown(speaker), shown(text)) for speaker, text in turn.messages],
            shown(turn.reply),
            turn.failed_with is not None,
        )
        for turn in without_repeats(iter(turns))
    ]


def disagreements(database: Database, txn: Transaction) -> list[Disagreement]:
    """The latest label first."""
    return [
        Disagreement(
            each.session,
            iso(each.created_at),
            in_role_order(loads(each.combo), txn.agent.roles),
            each.label,
            each.label_by,
            each.judge,
            each.reason,
        )
        for each in labelled_sessions(database, txn.name, present_rubric(txn))
        if each.judge is not None and not agrees((each.judge, each.label))
    ][:_MOST_DISAGREEMENTS]
