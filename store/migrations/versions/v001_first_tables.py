"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "v001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "calls",
        sa.Column("serial", SERIAL, nullable=False),
        sa.Column("request_id", sa.String(), nullable=False),
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("session", sa.String().with_variant(sa.String(collation="C"), "postgresql"), nullable=True),
        sa.Column("tags", sa.String(), server_default="", nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("search_id", sa.BigInteger(), nullable=True),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("candidate", sa.String(), nullable=False),
        sa.Column("billed_model", sa.String(), nullable=False),
        sa.Column("served_model", sa.String(), nullable=True),
        sa.Column("protocol", sa.String(), nullable=False),
        sa.Column("streamed", sa.Boolean(), nullable=False),
        sa.Column("status", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.String(), nullable=False),
        sa.Column("input_tokens", sa.BigInteger(), nullable=True),
        sa.Column("output_tokens", sa.BigInteger(), nullable=True),
        sa.Column("cache_read_tokens", sa.BigInteger(), nullable=True),
        sa.Column("cache_write_tokens", sa.BigInteger(), nullable=True),
        sa.Column("cache_write_1h_tokens", sa.BigInteger(), nullable=True),
        sa.Column("cache_write_12h_tokens", sa.BigInteger(), nullable=True),
        sa.Column("reasoning_tokens", sa.BigInteger(), nullable=True),
        sa.Column("parts", sa.String(), nullable=True),
        sa.Column("cost_nano", sa.BigInteger(), nullable=False),
        sa.Column("saved_nano", sa.BigInteger(), nullable=False),
        sa.Column("estimated", sa.Boolean(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("latency_s", sa.Double(), nullable=False),
        sa.Column("waited_s", sa.Double(), nullable=True),
        sa.Column("first_token_s", sa.Double(), nullable=True),
        sa.Column("content", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("serial"),
        sa.UniqueConstraint("request_id"),
    )
    op.create_index(
        "ix_calls_content",
        "calls",
        ["started_at"],
        unique=False,
        sqlite_where=sa.text("content IS NOT NULL"),
        postgresql_where=sa.text("content IS NOT NULL"),
    )
    op.create_index("ix_calls_session", "calls", ["agent", "session"], unique=False)
    op.create_table(
        "erasures",
        sa.Column("serial", SERIAL, nullable=False),
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("session", sa.String(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("serial"),
    )
    op.create_index("ix_erasures_at", "erasures", ["at"], unique=False)
    op.create_table(
        "events",
        sa.Column("serial", SERIAL, nullable=False),
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("detail", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("serial"),
    )
    op.create_index("ix_events_agent", "events", ["agent", "serial"], unique=False)
    op.create_table(
        "lineups",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("candidates", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "notes",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("value", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "plans",
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("plan", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("agent"),
    )
    op.create_table(
        "searches",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("budget_nano", sa.BigInteger(), nullable=False),
        sa.Column("spent_nano", sa.BigInteger(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("finished_at", sa.Double(), nullable=True),
        sa.Column("outcome", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("agent", "number", name="uq_searches_agent_number"),
    )
    op.create_table(
        "served",
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("combo", sa.String(), nullable=False),
        sa.Column("segment", sa.String(), nullable=False),
        sa.Column("sessions", sa.BigInteger(), nullable=False),
        sa.Column("cost_nano", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("agent", "combo", "segment"),
    )
    op.create_table(
        "sessions",
        sa.Column("serial", SERIAL, nullable=False),
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("session", sa.String().with_variant(sa.String(collation="C"), "postgresql"), nullable=False),
        sa.Column("tags", sa.String(), server_default="", nullable=False),
        sa.Column("combo", sa.String(), nullable=False),
        sa.Column("lineup", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("moves", sa.Integer(), nullable=False),
        sa.Column("assigned_combo", sa.String(), nullable=False),
        sa.Column("assigned_reason", sa.String(), nullable=False),
        sa.Column("arm", sa.String(), nullable=False),
        sa.Column("segment", sa.String(), nullable=True),
        sa.Column("plan_version", sa.Integer(), nullable=False),
        sa.Column("probability", sa.Double(), nullable=False),
        sa.Column("counted", sa.Boolean(), nullable=False),
        sa.Column("search_id", sa.BigInteger(), nullable=True),
        sa.Column("key_hash", sa.String(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("pinned_at", sa.Double(), nullable=False),
        sa.Column("moved_at", sa.Double(), nullable=True),
        sa.Column("last_seen_at", sa.Double(), nullable=False),
        sa.Column("seen_by_sweep", sa.Double(), server_default="0", nullable=False),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.Column("calls", sa.Integer(), nullable=False),
        sa.Column("calls_begun", sa.Integer(), nullable=False),
        sa.Column("errors", sa.Integer(), nullable=False),
        sa.Column("failed", sa.Boolean(), nullable=False),
        sa.Column("breach", sa.String(), nullable=True),
        sa.Column("cost_nano", sa.BigInteger(), nullable=False),
        sa.Column("repricing_nano", sa.BigInteger(), nullable=False),
        sa.Column("latency_s", sa.Double(), nullable=False),
        sa.Column("feedback_score", sa.Double(), nullable=True),
        sa.Column("feedback_at", sa.Double(), nullable=True),
        sa.Column("judge_state", sa.String(), nullable=True),
        sa.Column("judge_attempts", sa.Integer(), nullable=False),
        sa.Column("judge_score", sa.Double(), nullable=True),
        sa.Column("judge_at", sa.Double(), nullable=True),
        sa.Column("judge_reason", sa.String(), nullable=True),
        sa.Column("judge_rubric", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("serial"),
        sa.UniqueConstraint("agent", "session", name="uq_sessions_agent_session"),
    )
    op.create_index(
        "ix_sessions_assigned", "sessions", ["agent", "assigned_reason", "created_at", "serial"], unique=False
    )
    op.create_index("ix_sessions_feedback", "sessions", ["agent", "feedback_at"], unique=False)
    op.create_index("ix_sessions_judge", "sessions", ["agent", "judge_state", "serial"], unique=False)
    op.create_index(
        "ix_sessions_moved",
        "sessions",
        ["moved_at"],
        unique=False,
        sqlite_where=sa.text("moved_at IS NOT NULL"),
        postgresql_where=sa.text("moved_at IS NOT NULL"),
    )
    op.create_index(
        "ix_sessions_reason",
        "sessions",
        ["judge_at"],
        unique=False,
        sqlite_where=sa.text("judge_reason IS NOT NULL"),
        postgresql_where=sa.text("judge_reason IS NOT NULL"),
    )
    op.create_index(
        "ix_sessions_segment",
        "sessions",
        ["agent", "segment", "assigned_reason", "created_at", "serial"],
        unique=False,
        sqlite_where=sa.text("segment IS NOT NULL"),
        postgresql_where=sa.text("segment IS NOT NULL"),
    )
    op.create_index("ix_sessions_sweep", "sessions", ["agent", "seen_by_sweep"], unique=False)
    op.create_table(
        "sightings",
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("scope", sa.String(), nullable=False),
        sa.Column("value", sa.String(), nullable=False),
        sa.Column("first_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("agent", "kind", "subject", "scope", "value"),
    )
    op.create_table(
        "spend",
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("calls", sa.BigInteger(), nullable=False),
        sa.Column("cost_nano", sa.BigInteger(), nullable=False),
        sa.Column("prompt_tokens", sa.BigInteger(), nullable=False),
        sa.Column("cache_read_tokens", sa.BigInteger(), nullable=False),
        sa.Column("saved_nano", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("agent", "day", "kind", "model"),
    )
    op.create_table(
        "tagged_spend",
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("tags", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("cost_nano", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("agent", "day", "tags", "kind", "model"),
    )
    op.create_table(
        "trials",
        sa.Column("serial", SERIAL, nullable=False),
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("arm", sa.String(), nullable=False),
        sa.Column("combo", sa.String(), nullable=False),
        sa.Column("item", sa.String(), nullable=False),
        sa.Column("item_hash", sa.String(), nullable=False),
        sa.Column("repeat", sa.Integer(), nullable=False),
        sa.Column("search_id", sa.BigInteger(), nullable=False),
        sa.Column("session", sa.String().with_variant(sa.String(collation="C"), "postgresql"), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("output", sa.String(), nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("reason", sa.String(), nullable=True),
        sa.Column("scorer_hash", sa.String(), nullable=False),
        sa.Column("usage", sa.String(), nullable=False),
        sa.Column("cost_nano", sa.BigInteger(), nullable=False),
        sa.Column("latency_s", sa.Double(), nullable=False),
        sa.Column("finished_at", sa.Double(), nullable=False),
        sa.Column("breach", sa.String(), nullable=True),
        sa.Column("budgets", sa.String(), nullable=False),
        sa.Column("demand", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("serial"),
        sa.UniqueConstraint("agent", "arm", "item_hash", "repeat", name="uq_trials_cell"),
    )
    op.create_index("ix_trials_search", "trials", ["search_id"], unique=False)
    op.create_index("ix_trials_session", "trials", ["agent", "session"], unique=False)
