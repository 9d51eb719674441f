"""The names of streams, and the partition that each belongs to."""

from zlib import crc32

PARTITIONS = 64
"""Those of a store that chose no other number. This cannot change, since nodes must agree."""
MAX_PARTITIONS = 1024


def room_stream(room_id: str) -> str:
    return f"room-{room_id}"


def player_topic(player_id: str) -> str:
    """A topic of the feed, not a stream. It signals that the player's streams or seat changed."""
    return f"player-{player_id}"


def kind_of(stream: str) -> str:
    return stream.partition("-")[0]


def id_of(stream: str) -> str:
    return stream.partition("-")[2]


def match_id_of(room_id: str, number: int) -> str:
    return f"{room_id}-{number}"


def room_id_of(match_id: str) -> str:
    return match_id.rpartition("-")[0]


def partition_by_name(stream: str, partitions: int = PARTITIONS) -> int:
    """An app may keep a stream with another: see `App.partition_of`."""
    return crc32(stream.encode()) % partitions
