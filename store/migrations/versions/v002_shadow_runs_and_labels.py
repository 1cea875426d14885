"""Adds how each call was fitted and ended, named scores, labels, and the tables of shadow runs, imports and reuse."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "v002"
down_revision = "v001"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_SESSION_ID = sa.String().with_variant(sa.String(collation="C"), "postgresql")


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=True) for name in names]


def _of_a_session() -> list[sa.Column[Any]]:
    serial = sa.Column("serial", _SERIAL, primary_key=True)
    return [serial, *_required(sa.String(), "agent"), *_required(_SESSION_ID, "session")]


def upgrade() -> None:
    _add_columns()
    _add_recordings()
    _add_shadow_runs()
    _add_reuse()
    op.create_table(
        "verdicts",
        *_of_a_session(),
        *_required(sa.String(), "rubric"),
        *_required(sa.Double(), "at"),
        *_optional(sa.Double(), "score"),
        *_optional(sa.String(), "reason"),
        sa.UniqueConstraint("agent", "session", "rubric", name="uq_verdicts_cell"),
    )


def _add_columns() -> None:
    new = {
        "calls": _optional(sa.String(), "fitted", "cause", "deployment", "finish_reason", "error_code"),
        "sessions": [
            *_optional(sa.Integer(), "sample_rank"),
            *_optional(sa.String(), "named_scores", "judge_named_scores", "label_state", "label_by"),
            *_optional(sa.Double(), "label", "label_at"),
        ],
        "trials": _optional(sa.String(), "named_scores"),
    }
    for table, columns in new.items():
        for column in columns:
            op.add_column(table, column)
    labelled = sa.text("label_at IS NOT NULL")
    op.create_index(
        "ix_sessions_label", "sessions", ["agent", "label_at"], sqlite_where=labelled, postgresql_where=labelled
    )


def _add_recordings() -> None:
    op.create_table(
        "recordings",
        *_of_a_session(),
        *_required(sa.String(), "role", "version", "model", "protocol"),
        *_required(sa.Boolean(), "imported"),
        *_required(sa.Double(), "started_at", "stored_at"),
        *_required(sa.BigInteger(), "size"),
        *_optional(sa.Double(), "latency_s"),
        *_optional(sa.String(), "usage"),
        *_required(sa.String(), "request", "reply"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_recordings_session", "recordings", ["agent", "session"])
    op.create_index("ix_recordings_stored", "recordings", ["stored_at"])
    op.create_table(
        "imported_sessions",
        *_required(sa.String(), "agent", "combo"),
        *_required(_SESSION_ID, "session"),
        *_optional(sa.Double(), "score"),
        *_required(sa.Double(), "imported_at"),
        sa.PrimaryKeyConstraint("agent", "session"),
    )


def _add_reuse() -> None:
    op.add_column("calls", sa.Column("reused_from", sa.Double(), nullable=True))
    op.add_column("sessions", sa.Column("reuse_scope", sa.String(), nullable=True))
    op.add_column("sessions", sa.Column("reuse_since", sa.Double(), nullable=True))
    for name in ("reused_calls", "reused_nano"):
        op.add_column("searches", sa.Column(name, sa.BigInteger(), nullable=False, server_default="0"))
    op.create_table(
        "replies",
        sa.Column("serial", _SERIAL, primary_key=True),
        *_required(sa.String(), "key", "owner"),
        *_required(sa.Double(), "at"),
        *_required(sa.Integer(), "size"),
        *_optional(sa.LargeBinary(), "body"),
        sa.UniqueConstraint("key"),
    )
    op.create_index("ix_replies_at", "replies", ["at", "size"])
    op.create_index("ix_replies_owner", "replies", ["owner"])
    op.create_table(
        "trial_requests",
        sa.Column("serial", _SERIAL, primary_key=True),
        *_required(sa.String(), "session", "request"),
        *_required(sa.Integer(), "occurrence"),
        *_required(sa.Double(), "at"),
        sa.UniqueConstraint("session", "request", "occurrence", name="uq_trial_requests_call"),
    )


def _add_shadow_runs() -> None:
    op.create_table(
        "shadow_runs",
        sa.Column("id", _SERIAL, primary_key=True),
        *_required(sa.String(), "agent"),
        *_required(sa.Integer(), "number"),
        *_required(sa.BigInteger(), "budget_nano", "spent_nano"),
        *_required(sa.Double(), "started_at"),
        *_optional(sa.Double(), "finished_at"),
        *_optional(sa.String(), "outcome"),
        sa.UniqueConstraint("agent", "number", name="uq_shadow_runs_agent_number"),
    )
    op.create_table(
        "shadow_replies",
        *_of_a_session(),
        *_required(sa.BigInteger(), "recording"),
        *_required(sa.String(), "role", "model", "candidate"),
        *_required(sa.Integer(), "repeat"),
        *_required(sa.Double(), "at"),
        *_required(sa.String(), "result", "reply"),
        sa.UniqueConstraint("recording", "candidate", "repeat", name="uq_shadow_replies_cell"),
    )
    op.create_index("ix_shadow_replies_session", "shadow_replies", ["agent", "session"])
