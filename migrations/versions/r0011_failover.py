"""What a node says of itself for a quick failover, and for projecting its own partitions."""

from alembic import op
from sqlalchemy import BigInteger, Column, Text

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("nodes", Column("sure_until", BigInteger))
    op.add_column("nodes", Column("projections", Text))
