"""What a receiver gets: one signed request for each event, as Standard Webhooks describes."""

import hmac
import secrets
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

import msgspec

from events.times import from_iso, to_iso
from persistence.event_feed.pages import FeedCommit

UNREADABLE = "sagwan.unreadable"
"""The type of a message about a damaged commit, which may have held a chosen event."""

_SECRET_PREFIX = "whsec_"


class Message(NamedTuple):
    id: str
    type: str
    commit: FeedCommit
    event: dict[str, object] | None

    @property
    def at(self) -> int | None:
        return from_iso(self.commit.at) if self.commit.at else None

    def signed(self, secret: str, now_ms: int) -> tuple[bytes, dict[str, str]]:
        """The body and the headers of one attempt."""
        data = msgspec.to_builtins(self.commit) | {"event": self.event}
        del data["events"]
        timestamp = self.commit.at or to_iso(now_ms)
        body = msgspec.json.encode({"type": self.type, "timestamp": timestamp, "data": data})
        key, sent_at = b64decode(secret.removeprefix(_SECRET_PREFIX)), str(now_ms // 1000)
        signature = hmac.digest(key, f"{self.id}.{sent_at}.".encode() + body, "sha256")
        return body, {
            "content-type": "application/json",
            "webhook-id": self.id,
            "webhook-timestamp": sent_at,
            "webhook-signature": f"v1,{b64encode(signature).decode()}",
        }


def new_secret() -> str:
    return _SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()


def messages_in(commits: Iterable[FeedCommit], but: Container[str]) -> Iterator[Message]:
    return (one for commit in commits for one in _messages_of(commit) if one.id not in but)


def _messages_of(commit: FeedCommit) -> Iterator[Message]:
    """An id depends on the event alone, and not on which others a webhook has chosen."""
    if not commit.events:
        yield Message(commit.id, UNREADABLE, commit, None)
    seen = Counter[str]()
    for event in commit.events:
        seen[type := event["type"]] += 1
        id = sha256(f"{commit.id} {type} {seen[type]}".encode()).hexdigest()[:32]
        yield Message(id, type, commit, event)
