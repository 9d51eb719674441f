"""Times are stored as ms since 1970 and shown as ISO 8601 in UTC."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)

_FRACTIONS = [f".{ms:03}Z" for ms in range(1000)]


def to_datetime(at: int) -> datetime:
    return EPOCH + at * MILLISECOND


def from_datetime(moment: datetime) -> int:
    return (moment - EPOCH) // MILLISECOND


def to_iso(at: int) -> str:
    return _second(at // 1000) + _FRACTIONS[at % 1000]


@lru_cache(maxsize=16)  # Every commit that is sent carries its time.
def _second(second: int) -> str:
    return to_datetime(second * 1000).isoformat().removesuffix("+00:00")


def from_iso(text: str) -> int:
    """Read an ISO 8601 time. One without an offset is in UTC."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ValueError(f"{text!r} is not an ISO 8601 time like 2026-03-04T21:30:00Z") from None
    return from_datetime(moment.replace(tzinfo=moment.tzinfo or UTC))
