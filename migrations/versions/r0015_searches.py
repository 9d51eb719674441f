"""Indexes for the audit log's filters. Those of tickets and staff take no notice of case."""

from alembic import op
from sqlalchemy import text

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_index("staff_audit_by_hero", "staff_audit", ["hero_id", "id"])
    any_case = "{} COLLATE NOCASE" if op.get_bind().dialect.name == "sqlite" else "lower({})"
    for column in ("ticket", "staff"):
        key = text(any_case.format(column))
        op.create_index(f"staff_audit_by_{column}_in_any_case", "staff_audit", [key, "id"])
