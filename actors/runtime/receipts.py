"""Makes a command take effect once, however often it is sent.

The log's unique index on `(command id, caller)` is the guard, so a new command costs no lookup. A
refused command may be a resend of one that was accepted, so it is looked up before it is refused.
"""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

import msgspec

from actors.runtime.messages import (
    COMMAND_ID_REUSED,
    QUARANTINED,
    UNAVAILABLE,
    Accepted,
    Nudge,
    Read,
    Sender,
    Withdrawn,
)
from actors.runtime.registry import Registry
from events.base import Commit
from events.mail import LetterBounced
from persistence.apps import app_of
from persistence.db.changes import Change
from persistence.db.database import Connection, Database
from persistence.errors import Damaged, StoreError, Unavailable
from persistence.mail import fates
from persistence.streams import log
from persistence.streams.replay import replay
from persistence.streams.rows import Cause
from rules.refusal import Refusal
from rules.text import Text

LETTER_WAITS = 4
"""Rounds of waiting: for the letter, for its bounce, to read the result, and one to spare."""


def digest_of(body: object) -> bytes:
    return blake2b(msgspec.json.encode(body), digest_size=16).digest()


def sender_of_one(directory: Registry, caller: str, command_id: str) -> Sender:
    """For a command that comes on no connection. Make it as soon as the request is read."""
    return directory.sender(f"{caller} {command_id}")


async def send_once(
    directory: Registry,
    stream: str,
    command: object,
    cause: Cause,
    along: Sequence[Change] = (),
    sender: Sender | None = None,
) -> Accepted[Any] | Refusal:
    sender = sender or sender_of_one(directory, cause.caller, cause.command_id)
    outcome = await directory.send(stream, command, sender.stamp(cause), along)
    if isinstance(outcome, Accepted):
        return outcome
    try:
        return await confirm(directory.world.database, sender, cause, outcome)
    except StoreError:
        return UNAVAILABLE


async def confirm(
    database: Database, sender: Sender, cause: Cause, refusal: Refusal
) -> Accepted[Any] | Refusal:
    """What to answer a command that was refused. If that is a refusal for good, no earlier copy
    of the command has taken effect, or ever will."""
    if refusal.retryable:
        sender.note_unknown_outcome()
        return refusal
    await sender.withdraw_earlier()
    first = await recall(database, cause)
    if first is None and refusal == COMMAND_ID_REUSED:
        raise Withdrawn  # No other command has this id, so the writer refused it as withdrawn.
    return first or refusal


async def recall(database: Database, cause: Cause) -> Accepted[Any] | Refusal | None:
    """The first outcome of the command with this id, or None if the id is new."""
    try:
        return await database.read(_first_outcome, cause)
    except Damaged:
        return QUARANTINED
    except StoreError:
        return UNAVAILABLE


async def outcome_of_letter(directory: Registry, commit: Commit) -> Accepted[Any] | Refusal | None:
    """Waits until the commit's first letter has taken effect, or has bounced and been undone.

    None if there was no letter, or its receiver handled it without a commit.
    """
    database = directory.world.database
    for _ in range(LETTER_WAITS):
        if (fate := await database.read(fates.of_first_letter, commit)) is None:
            return None
        if fate.version is not None:
            taken = await database.read(_accepted, fate.stream, fate.version)
            notes = (e for e in taken.commit.events if type(e) is LetterBounced)  # type: ignore[union-attr]
            return next(map(_refusal_in, notes), taken)
        directory.tell(fate.stream, Nudge.MAIL)
        # A mailbox keeps its order, so this is answered after the mail has been read.
        if isinstance(await directory.ask(fate.stream, Read()), Refusal):
            break
    return UNAVAILABLE


def _first_outcome(connection: Connection, cause: Cause) -> Accepted[Any] | Refusal | None:
    receipt = log.find_command(connection, cause)
    if receipt is None:
        return None
    stream, version, same_body = receipt
    if not same_body:
        return COMMAND_ID_REUSED
    return _accepted(connection, stream, version)


def _accepted(connection: Connection, stream: str, version: int) -> Accepted[Any]:
    state = replay(connection, app_of(connection).model_of(stream), stream, version=version).state
    if not (found := log.read(connection, stream, after=version - 1, limit=1)):
        raise Unavailable(f"the store has lost version {version} of {stream}")
    return Accepted(state, found[0])


def _refusal_in(bounced: LetterBounced) -> Refusal:
    message = bounced.message
    return Refusal(bounced.code, Text(**message)) if message else Refusal(bounced.code)
