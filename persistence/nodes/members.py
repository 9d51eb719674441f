"""Which nodes the database takes to be alive."""

from sqlalchemy import Connection, select

from persistence.db.schema import nodes
from persistence.nodes.leases import Clock


def terms(connection: Connection, clock: Clock) -> dict[str, int]:
    """When each live node's term ends. That moves with each of its renewals."""
    live = select(nodes.c.node, nodes.c.expires_at).where(nodes.c.expires_at >= clock(connection))
    return dict(connection.execute(live.order_by(nodes.c.node)).all())
