"""The tables. Times are Unix seconds, money is nanodollars, and JSON is kept as ASCII text.

A change here needs a migration in `migrations/versions`; a test compares the two.
"""

from typing import Any

from sqlalchemy import BigInteger, Double, Index, Integer, String, Table, UniqueConstraint, text
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel


class Base(SQLModel, registry=registry()):
    """The base of all tables. It has its own metadata, so that a host program's SQLModel tables stay apart."""


_MOVED = text("moved_at IS NOT NULL")
_IN_SEGMENT = text("segment IS NOT NULL")
_HAS_REASON = text("judge_reason IS NOT NULL")
_HAS_LABEL = text("label_at IS NOT NULL")
_HAS_CONTENT = text("content IS NOT NULL")


def _serial() -> Any:
    # SQLite numbers rows by itself only for the type INTEGER, which has 64 bits there.
    return Field(default=None, primary_key=True, sa_type=BigInteger().with_variant(Integer, "sqlite"))  # pyright: ignore


def _big() -> Any:
    return Field(sa_type=BigInteger)


def _from_zero() -> Any:
    return Field(sa_type=BigInteger, sa_column_kwargs={"server_default": "0"})


def _real() -> Any:
    return Field(sa_type=Double)


def _session_id(primary_key: bool = False) -> Any:
    # In the order of their bytes, as on SQLite, so that the ids with one prefix are one range of an index.
    kind: Any = String().with_variant(String(collation="C"), "postgresql")
    return Field(sa_type=kind, primary_key=primary_key)


def _tags() -> Any:
    return Field(sa_column_kwargs={"server_default": ""})


class Lineups(Base, table=True):
    """A combo's candidates as they were defined. Pins share these rows."""

    id: str = Field(primary_key=True)
    candidates: str


class Sessions(Base, table=True):
    """A session's pin, its running totals and its live scores. `serial` is the order of assignment."""

    __table_args__ = (
        UniqueConstraint("agent", "session", name="uq_sessions_agent_session"),
        Index("ix_sessions_assigned", "agent", "assigned_reason", "created_at", "serial"),
        Index(
            "ix_sessions_segment", "agent", "segment", "assigned_reason", "created_at", "serial",
            sqlite_where=_IN_SEGMENT, postgresql_where=_IN_SEGMENT,
        ),
        Index("ix_sessions_moved", "moved_at", sqlite_where=_MOVED, postgresql_where=_MOVED),
        Index("ix_sessions_feedback", "agent", "feedback_at"),
        Index("ix_sessions_judge", "agent", "judge_state", "serial"),
        Index("ix_sessions_reason", "judge_at", sqlite_where=_HAS_REASON, postgresql_where=_HAS_REASON),
        Index("ix_sessions_label", "agent", "label_at", sqlite_where=_HAS_LABEL, postgresql_where=_HAS_LABEL),
        Index("ix_sessions_sweep", "agent", "seen_by_sweep"),
    )  # fmt: skip

    serial: int | None = _serial()
    agent: str
    session: str = _session_id()
    tags: str = _tags()
    """Those of its first call."""

    combo: str
    lineup: str
    reason: str
    moves: int
    assigned_combo: str
    assigned_reason: str
    """As at the first call. `combo`, `lineup` and `reason` change when the session has to move."""
    arm: str
    segment: str | None
    plan_version: int
    probability: float = _real()
    counted: bool
    """False for sessions that stay out of the live statistics."""
    search_id: int | None = _big()
    key_hash: str | None
    sample_rank: int | None
    """Set while it is in the sample whose whole calls are recorded. Those with the highest rank leave it first."""
    reuse_scope: str | None
    """Set for a trial that shares replies with the other trials of this scope."""
    reuse_since: float | None = _real()
    """It takes no reply that is older."""

    created_at: float = _real()
    pinned_at: float = _real()
    moved_at: float | None = _real()
    last_seen_at: float = _real()
    seen_by_sweep: float = Field(sa_type=Double, sa_column_kwargs={"server_default": "0"})
    """`last_seen_at` as retention last saw it. An index on that column itself would slow every call's trace."""
    ended_at: float | None = _real()
    calls: int
    calls_begun: int
    """Kept for trials only, whose cost is not known until every call that began is stored."""
    errors: int
    failed: bool
    """Its latest call was one of the errors."""
    breach: str | None
    """The first budget that refused one of its calls, such as `calls` or `solver.cost_usd`."""
    cost_nano: int = _big()
    repricing_nano: int = _big()
    """What its calls would cost at today's prices, less what they were billed."""
    latency_s: float = _real()

    feedback_score: float | None = _real()
    feedback_at: float | None = _real()
    named_scores: str | None
    """Feedback that came with a name, as a JSON object."""
    judge_state: str | None
    """None outside the sample; else `due`, `scored`, `failed` or `skipped`."""
    judge_attempts: int
    judge_score: float | None = _real()
    judge_at: float | None = _real()
    judge_reason: str | None
    judge_rubric: str | None
    judge_named_scores: str | None
    """The judge's scores on the guardrails' rubrics, as a JSON object."""
    label: float | None = _real()
    """What a reviewer gave it, when the review page drew it at random."""
    label_at: float | None = _real()
    """When it was drawn, and later when it was answered."""
    label_state: str | None
    """None unless it was drawn; else `drawn`, `labelled` or `skipped`."""
    label_by: str | None
    """The name of the admin key that answered, if it has one."""


class Calls(Base, table=True):
    """One upstream call. Token counts are null where there is no usage; `cost_nano` is what was billed then."""

    __table_args__ = (
        Index("ix_calls_session", "agent", "session"),
        Index("ix_calls_content", "started_at", sqlite_where=_HAS_CONTENT, postgresql_where=_HAS_CONTENT),
    )

    serial: int | None = _serial()
    request_id: str = Field(unique=True)
    agent: str
    session: str | None = _session_id()
    tags: str = _tags()
    kind: str
    search_id: int | None = _big()
    role: str
    model: str
    candidate: str
    billed_model: str
    served_model: str | None
    protocol: str
    streamed: bool
    status: int
    outcome: str
    input_tokens: int | None = _big()
    output_tokens: int | None = _big()
    cache_read_tokens: int | None = _big()
    cache_write_tokens: int | None = _big()
    cache_write_1h_tokens: int | None = _big()
    cache_write_12h_tokens: int | None = _big()
    reasoning_tokens: int | None = _big()
    parts: str | None
    """Tokens by billed model and terms, where the counts alone do not give the bill."""
    cost_nano: int = _big()
    saved_nano: int = _big()
    """By the prompt cache, less the premium for writing to it."""
    estimated: bool
    started_at: float = _real()
    latency_s: float = _real()
    waited_s: float | None = _real()
    """The part of `latency_s` that an outage took. Kept only under budgets."""
    first_token_s: float | None = _real()
    content: str | None
    """The messages and the reply, as far as `traces.content` allows."""
    fitted: str | None
    cause: str | None
    deployment: str | None
    finish_reason: str | None
    """Why the answer ended early, in the provider's word, such as `length`."""
    error_code: str | None
    """The provider's code for its error. Its message may quote the prompt, so that is kept in `content`."""
    reused_from: float | None = _real()
    """Set if it was not sent: when the call was whose reply it got. Its `cost_nano` was then not billed again."""


class Trials(Base, table=True):
    """One run of an agent on an eval item."""

    __table_args__ = (
        UniqueConstraint("agent", "arm", "item_hash", "repeat", name="uq_trials_cell"),
        Index("ix_trials_search", "search_id"),
        Index("ix_trials_session", "agent", "session"),
    )

    serial: int | None = _serial()
    agent: str
    arm: str
    combo: str
    item: str
    item_hash: str
    repeat: int
    search_id: int = _big()
    session: str = _session_id()
    status: str
    output: str
    score: float | None = _real()
    reason: str | None
    scorer_hash: str
    usage: str
    """Tokens per call, from which dollars are derived at today's prices."""
    cost_nano: int = _big()
    latency_s: float = _real()
    finished_at: float = _real()
    breach: str | None
    budgets: str
    """A digest of those that it ran under, or empty."""
    demand: str
    """By budget, how much it had used when it last asked for a call. Other budgets are held against this."""
    named_scores: str | None
    """Its scores on the guardrails, as a JSON object."""


class Searches(Base, table=True):
    """A search's budget and spend, and what it found."""

    __table_args__ = (UniqueConstraint("agent", "number", name="uq_searches_agent_number"),)

    id: int | None = _serial()
    agent: str
    number: int
    budget_nano: int = _big()
    spent_nano: int = _big()
    started_at: float = _real()
    finished_at: float | None = _real()
    outcome: str | None
    reused_calls: int = _from_zero()
    reused_nano: int = _from_zero()
    """What those calls would have cost."""


class Replies(Base, table=True):
    """A reply that the trials of one eval item share. With no `body`, it is the claim of the call that is under way."""

    __table_args__ = (Index("ix_replies_at", "at", "size"), Index("ix_replies_owner", "owner"))

    serial: int | None = _serial()
    key: str = Field(unique=True)
    owner: str
    """The request id of the call that was sent."""
    at: float = _real()
    """When it was sent, or when the claim was last renewed."""
    size: int
    body: bytes | None


class TrialRequests(Base, table=True):
    """The requests that a running trial has made, by their digest, so that one which it repeats is a new call."""

    __tablename__ = "trial_requests"  # pyright: ignore
    __table_args__ = (UniqueConstraint("session", "request", "occurrence", name="uq_trial_requests_call"),)

    serial: int | None = _serial()
    session: str
    request: str
    occurrence: int
    at: float = _real()


class Recordings(Base, table=True):
    """A call's whole request and reply, kept so that a shadow run can send the request again."""

    __table_args__ = (
        Index("ix_recordings_session", "agent", "session"),
        Index("ix_recordings_stored", "stored_at"),
        {"sqlite_autoincrement": True},  # A serial is never used again, as shadow replies refer to it.
    )

    serial: int | None = _serial()
    agent: str
    session: str = _session_id()
    role: str
    imported: bool
    version: str
    """The agent's `version` at the time."""
    model: str
    protocol: str
    usage: str | None
    started_at: float = _real()
    latency_s: float | None = _real()
    stored_at: float = _real()
    size: int = _big()
    """The bytes of `request` and `reply`."""
    request: str
    reply: str


class ImportedSessions(Base, table=True):
    """A session from another tool's file. It was not assigned at random, so it stays apart from `Sessions`."""

    __tablename__ = "imported_sessions"  # pyright: ignore

    agent: str = Field(primary_key=True)
    session: str = _session_id(primary_key=True)
    combo: str
    """By role, the model that the file names."""
    score: float | None = _real()
    imported_at: float = _real()


class ShadowRuns(Base, table=True):
    """A shadow run's budget and spend, and what it found. It holds no text of a session."""

    __tablename__ = "shadow_runs"  # pyright: ignore
    __table_args__ = (UniqueConstraint("agent", "number", name="uq_shadow_runs_agent_number"),)

    id: int | None = _serial()
    agent: str
    number: int
    budget_nano: int = _big()
    spent_nano: int = _big()
    started_at: float = _real()
    finished_at: float | None = _real()
    outcome: str | None


class ShadowReplies(Base, table=True):
    """A candidate's reply to a recorded request. It is erased with its recording."""

    __tablename__ = "shadow_replies"  # pyright: ignore
    __table_args__ = (
        UniqueConstraint("recording", "candidate", "repeat", name="uq_shadow_replies_cell"),
        Index("ix_shadow_replies_session", "agent", "session"),
    )

    serial: int | None = _serial()
    agent: str
    session: str = _session_id()
    recording: int = _big()
    role: str
    model: str
    candidate: str
    repeat: int
    at: float = _real()
    result: str
    """Its outcome, usage, latency and how it compares, as a JSON object."""
    reply: str


class Verdicts(Base, table=True):
    """What a judge said of a labelled session. Kept by rubric, so that trying a rubric again costs nothing."""

    __table_args__ = (UniqueConstraint("agent", "session", "rubric", name="uq_verdicts_cell"),)

    serial: int | None = _serial()
    agent: str
    session: str = _session_id()
    rubric: str
    score: float | None = _real()
    """None if the reply had no score."""
    reason: str | None
    at: float = _real()


class Plans(Base, table=True):
    """What routers read, and the controller's state behind it. Replaced by compare-and-swap on `version`."""

    agent: str = Field(primary_key=True)
    version: int
    plan: str
    state: str


class Spend(Base, table=True):
    """What was billed, by UTC day since 1970. Judging an eval trial is of the kind `eval`."""

    agent: str = Field(primary_key=True)
    day: int = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    model: str = Field(primary_key=True)
    calls: int = _big()
    cost_nano: int = _big()
    prompt_tokens: int = _big()
    cache_read_tokens: int = _big()
    saved_nano: int = _big()


class TaggedSpend(Base, table=True):
    """The part of `Spend` that had tags. It stands apart, so that budgets and caps read few rows."""

    __tablename__ = "tagged_spend"  # pyright: ignore

    agent: str = Field(primary_key=True)
    day: int = Field(primary_key=True)
    tags: str = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    model: str = Field(primary_key=True)
    cost_nano: int = _big()


class Served(Base, table=True):
    """All the live sessions that a combo was ever assigned, and what they were billed."""

    agent: str = Field(primary_key=True)
    combo: str = Field(primary_key=True)
    segment: str = Field(primary_key=True)
    """Empty for sessions in none."""
    sessions: int = _big()
    """Those with a call that did not fail."""
    cost_nano: int = _big()


class Fingerprints(Base, table=True):
    """Each value that live calls have shown for something that ought to stay the same, such as a role's tools."""

    __tablename__ = "sightings"  # pyright: ignore[reportAssignmentType]
    agent: str = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    subject: str = Field(primary_key=True)
    scope: str = Field(primary_key=True)
    """The value may change when this does: the agent's version, or the model's settings."""
    value: str = Field(primary_key=True)
    first_at: float = _real()


class Notes(Base, table=True):
    """Small things that the replicas share, by name."""

    name: str = Field(primary_key=True)
    at: float = _real()
    value: str


class Erasures(Base, table=True):
    """Sessions that were erased lately, so that every gateway drops what it still holds of them."""

    __table_args__ = (Index("ix_erasures_at", "at"),)

    serial: int | None = _serial()
    agent: str
    session: str
    at: float = _real()


class Events(Base, table=True):
    """What the control loop and the operators did, in order."""

    __table_args__ = (Index("ix_events_agent", "agent", "serial"),)

    serial: int | None = _serial()
    agent: str
    at: float = _real()
    kind: str
    detail: str


metadata = Base.metadata
lineups: Table = metadata.tables["lineups"]
sessions: Table = metadata.tables["sessions"]
calls: Table = metadata.tables["calls"]
trials: Table = metadata.tables["trials"]
searches: Table = metadata.tables["searches"]
replies: Table = metadata.tables["replies"]
trial_requests: Table = metadata.tables["trial_requests"]
recordings: Table = metadata.tables["recordings"]
imported_sessions: Table = metadata.tables["imported_sessions"]
shadow_runs: Table = metadata.tables["shadow_runs"]
shadow_replies: Table = metadata.tables["shadow_replies"]
verdicts: Table = metadata.tables["verdicts"]
plans: Table = metadata.tables["plans"]
events: Table = metadata.tables["events"]
spend: Table = metadata.tables["spend"]
tagged_spend: Table = metadata.tables["tagged_spend"]
served: Table = metadata.tables["served"]
sightings: Table = metadata.tables["sightings"]
erasures: Table = metadata.tables["erasures"]
notes: Table = metadata.tables["notes"]
