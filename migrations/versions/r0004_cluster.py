"""The nodes of a cluster, and their leases on partitions."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, SmallInteger, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "nodes",
        Column("node", Text, primary_key=True),
        Column("expires_at", BigInteger, nullable=False),
        Column("url", Text, nullable=False),
        Column("connections", Integer, nullable=False),
        Column("actors", Integer, nullable=False),
    )
    leases = op.create_table(
        "leases",
        Column("partition", SmallInteger, primary_key=True, autoincrement=False),
        Column("node", Text),
        Column("epoch", BigInteger, nullable=False),
    )
    op.bulk_insert(leases, [{"partition": number, "epoch": 0} for number in range(64)])
