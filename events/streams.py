"""The names of streams, and the partition that each belongs to."""

from functools import lru_cache
from zlib import crc32

PARTITIONS = 64
"""Leases and open rooms are stored by it, and all nodes must agree on it."""


def hero_stream(hero_id: str) -> str:
    return f"hero-{hero_id}"


def room_stream(room_id: str) -> str:
    return f"room-{room_id}"


def boss_stream(match_id: str) -> str:
    return f"boss-{match_id}"


def player_topic(player_id: str) -> str:
    """No stream: on the feed, it says that the player's heroes or seat may have changed."""
    return f"player-{player_id}"


def kind_of(stream: str) -> str:
    return stream.partition("-")[0]


def id_of(stream: str) -> str:
    return stream.partition("-")[2]


def match_id_of(room_id: str, number: int) -> str:
    return f"{room_id}-{number}"


def room_id_of(match_id: str) -> str:
    return match_id.rpartition("-")[0]


@lru_cache(maxsize=2**14)
def partition_of(stream: str) -> int:
    """A boss shares its room's partition, because the two commit in one transaction."""
    if kind_of(stream) == "boss":
        stream = room_stream(room_id_of(id_of(stream)))
    return crc32(stream.encode()) % PARTITIONS
