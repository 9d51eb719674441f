"""Notices that a store has lost its latest commits, as after a failover or a restore."""

from functools import lru_cache

import structlog
from prometheus_client import Counter
from sqlalchemy import Connection, select

from persistence.db.schema import commits
from persistence.streams import log
from persistence.streams.rows import Head

logger = structlog.get_logger()

_LOST = Counter("sagwan_lost_commits", "Acked commits that were found missing from the store")


def check(connection: Connection, stream: str, acked: Head) -> bool:
    """Reports it, and returns True, if the store lacks a commit that it once confirmed."""
    head = log.recorded_head(connection, stream) or Head()
    if head.hash == acked.hash or not isinstance(head.version, int):
        return False
    stored = connection.scalar(
        select(commits.c.hash).filter_by(stream=stream, version=acked.version)
    )
    # A wrong head, or a hole in the middle of a stream, is damage and is reported as that.
    if stored == acked.hash or (stored is None and head.version > acked.version):
        return False
    _report(stream, acked.version, acked.hash, max(1, acked.version - head.version))
    return True


@lru_cache(maxsize=1024)  # The writer and the stream's actor may both find the same loss.
def _report(stream: str, version: int, _hash: bytes, count: int) -> None:
    _LOST.inc(count)
    logger.error("acked commits were lost", stream=stream, version=version, at_least=count)
