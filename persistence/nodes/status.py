"""Who serves a store, and how much there is to serve."""

from collections import Counter, defaultdict

from sqlalchemy import Connection, func, select

from events.base import Value
from events.streams import PARTITIONS
from persistence.db import partitions
from persistence.db.schema import leases, nodes, open_rooms, outbox, seats
from persistence.integrity import quarantine
from persistence.nodes.leases import database_clock


class NodeStatus(Value, frozen=True):
    node: str
    url: str
    alive: bool
    """False once its term has run out, until another node notices and takes over."""
    partitions: list[int]
    connections: int
    actors: int
    rooms: int
    """The open rooms of its partitions."""


class Status(Value, frozen=True):
    nodes: list[NodeStatus]
    """Empty unless a cluster runs on the store."""
    unserved_partitions: int
    rooms: dict[str, int]
    """By status."""
    seated_players: int
    waiting_letters: int
    quarantined_streams: int
    partitions: int = PARTITIONS


def status(connection: Connection) -> Status:
    held = defaultdict(list)
    for partition, node in connection.execute(select(leases.c.partition, leases.c.node)):
        held[node].append(partition)
    shown = nodes.c["node", "url", "expires_at", "connections", "actors"]
    rows = connection.execute(select(*shown).order_by(nodes.c.url)).all()
    now = database_clock(connection) if rows else 0
    rooms_in = Counter(connection.scalars(select(open_rooms.c.partition)))
    members = [
        NodeStatus(
            node=row.node,
            url=row.url,
            alive=row.expires_at >= now,
            partitions=sorted(held[row.node]),
            connections=row.connections,
            actors=row.actors,
            rooms=sum(rooms_in[partition] for partition in held[row.node]),
        )
        for row in rows
    ]
    served = sum(len(member.partitions) for member in members if member.alive)
    total = partitions.count(connection)
    return Status(
        nodes=members,
        unserved_partitions=total - served if members else 0,
        rooms=dict(Counter(connection.scalars(select(open_rooms.c.status)))),
        seated_players=connection.execute(select(func.count()).select_from(seats)).scalar_one(),
        waiting_letters=connection.execute(select(func.count()).select_from(outbox)).scalar_one(),
        quarantined_streams=quarantine.count(connection),
        partitions=total,
    )
