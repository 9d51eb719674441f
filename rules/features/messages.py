"""The bases of what clients and staff send to a feature."""

import re
from typing import Annotated

from msgspec import Meta

from events.base import Value
from rules.names import SEEN

# No control characters: PostgreSQL cannot store a NUL, and a terminal obeys an escape.
PRINTABLE = r"^[^\x00-\x1f\x7f-\x9f]*$(?!\n)"
VISIBLE = f"^(?=.*{SEEN})" + PRINTABLE[1:]
Id = Annotated[str, Meta(min_length=1, max_length=64, pattern=PRINTABLE)]
Version = Annotated[int, Meta(ge=0, le=2**53)]


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name.rpartition(".")[2]).lower()


def camel_case(name: str) -> str:
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)


class Message(Value, frozen=True, tag_field="type", omit_defaults=True):
    pass


class Command(Message, frozen=True, kw_only=True, tag=snake_case):
    """It takes effect once, and is answered. `JoinGuild` is sent as `{"type": "join_guild"}`."""

    id: Id = ""
    """Chosen by the client, which may not leave it out. A test may."""


class Control(Message, frozen=True, kw_only=True, tag=snake_case):
    """An input: it has no id and gets no reply."""

    seq: Version | None = None


class Correction(Value, frozen=True, tag_field="kind", tag=snake_case):
    """What support may do to a stream. `GrantGold` is sent as `{"kind": "grant_gold"}`."""
