"""Indexes for the audit log's filters."""

from alembic import op
from sqlalchemy import text

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_index("staff_audit_by_hero", "staff_audit", ["hero_id", "id"])
    op.create_index("staff_audit_by_ticket", "staff_audit", [text("lower(trim(ticket))"), "id"])
    op.create_index("staff_audit_by_any_case", "staff_audit", [text("lower(staff)"), "id"])
