"""The tables of jobs."""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, Table, Text

from persistence.db.schema import metadata

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    # Its case in `staff_audit`, which has who made it, when and why.
    Column("audit_id", BigInteger, nullable=False),
    # JSON. Any personal text is in it only for as long as there is somebody left to correct.
    Column("correction", Text, nullable=False),
    Column("digest", LargeBinary, nullable=False),
    Column("state", Text, nullable=False),
    Column("listed", Integer, nullable=False),
    # How many results it has of each outcome.
    Column("corrected", Integer, nullable=False),
    Column("unchanged", Integer, nullable=False),
    Column("duplicate", Integer, nullable=False),
    Column("refused", Integer, nullable=False),
    Column("failed", Integer, nullable=False),
    Index("jobs_by_audit_id", "audit_id"),
    Index("jobs_by_state", "state"),
)

# A job's ids as a JSON array, until each has its result. In `jobs`, each step would rewrite them.
job_lists = Table(
    "job_lists",
    metadata,
    Column("job_id", Text, primary_key=True),
    Column("ids", Text, nullable=False),
)

job_results = Table(
    "job_results",
    metadata,
    Column("job_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("stream", Text),
    Column("player_id", Text),
    Column("version", Integer),
    Column("refusal", Text),
)
