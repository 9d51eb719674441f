"""Tells a node that has died from one that is slow.

A node's sessions on PostgreSQL share an advisory lock. They outlast any pause, and the system
closes them when the process ends, so a free lock is evidence of death. It is no proof: see
`Ownership.is_sure` for what keeps a mistake harmless.
"""

from hashlib import blake2b

from sqlalchemy import Connection, func, select

_VOUCHES_SINCE = "vouches since"


def vouch(connection: Connection, node: str, now: int) -> None:
    """From now on this session shows that the node lives."""
    if connection.dialect.name == "postgresql" and (node, _VOUCHES_SINCE) not in connection.info:
        connection.execute(select(func.pg_advisory_lock_shared(_lock_of(node))))
        connection.info[node, _VOUCHES_SINCE] = now


def has_died(connection: Connection, witness: str, node: str, renewed_at: int) -> bool:
    """Whether all of the node's sessions have ended, while this one of the witness went on.

    A restart of the database or of a pooler ends everybody's, and so says nothing about anybody.
    """
    since = connection.info.get((witness, _VOUCHES_SINCE))
    if since is None or since > renewed_at:
        return False
    return bool(connection.scalar(select(func.pg_try_advisory_xact_lock(_lock_of(node)))))


def _lock_of(node: str) -> int:
    return int.from_bytes(blake2b(node.encode(), digest_size=8).digest(), signed=True)
