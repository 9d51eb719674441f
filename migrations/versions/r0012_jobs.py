"""Corrections of many players, each with a result for every player."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Text

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    counts = ("listed", "corrected", "unchanged", "duplicate", "refused", "failed")
    op.create_table(
        "jobs",
        Column("id", Text, primary_key=True),
        Column("audit_id", BigInteger, nullable=False),
        Column("correction", Text, nullable=False),
        Column("digest", LargeBinary, nullable=False),
        Column("state", Text, nullable=False),
        *(Column(name, Integer, nullable=False) for name in counts),
    )
    op.create_index("jobs_by_audit_id", "jobs", ["audit_id"])
    op.create_index("jobs_by_state", "jobs", ["state"])
    op.create_table(
        "job_lists", Column("job_id", Text, primary_key=True), Column("ids", Text, nullable=False)
    )
    op.create_table(
        "job_results",
        Column("job_id", Text, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("id", Text, nullable=False),
        Column("outcome", Text, nullable=False),
        Column("stream", Text),
        Column("player_id", Text),
        Column("version", Integer),
        Column("refusal", Text),
    )
