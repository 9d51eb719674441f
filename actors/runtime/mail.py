"""Delivers an actor's letters. One that cannot be delivered never holds up the others."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import structlog

from actors.runtime.messages import COMMAND_ID_REUSED, Accepted, Nudge
from actors.runtime.world import World
from events.base import name_of
from persistence.db.changes import Change
from persistence.errors import Conflict, StoreError, first_line
from persistence.mail import outbox, parked
from persistence.mail.outbox import Posted
from persistence.streams.rows import Cause
from rules.refusal import Refusal

TRIES = 3

Execute = Callable[[object, Cause, Sequence[Change]], Awaitable[Accepted[Any] | Refusal]]

logger = structlog.get_logger()


class Mail:
    def __init__(
        self, world: World, stream: str, execute: Execute, tell: Callable[[str, Nudge], None]
    ) -> None:
        self._world, self._stream, self._execute, self._tell = world, stream, execute, tell
        self._failures: dict[Posted, list[str]] = {}

    async def read(self) -> None:
        """A letter's exception is passed on, so that the actor reloads before the next try."""
        mail = await self._world.database.read(outbox.waiting_for, self._stream)
        for posted in mail:
            if len(self._failures.get(posted, ())) >= TRIES:
                await self._park(posted)
            else:
                await self._try(posted)
            self._failures.pop(posted, None)
        if len(mail) == outbox.LETTERS_PER_READ:
            self._tell(self._stream, Nudge.MAIL)

    async def _try(self, posted: Posted) -> None:
        try:
            await self._deliver(posted)
        except Exception as error:
            # An outage is not the letter's fault, but a constraint that it breaks is.
            if not isinstance(error, StoreError) or type(error) is Conflict:
                problem = f"{type(error).__name__}: {first_line(error)}"
                self._failures.setdefault(posted, []).append(problem)
                self._tell(self._stream, Nudge.MAIL)
            raise

    async def _deliver(self, posted: Posted) -> None:
        world, removal = self._world, outbox.remove(posted)
        letter = world.app.decode_letter(posted.text)
        outcome = await self._execute(letter, posted.cause, [removal])
        if isinstance(outcome, Refusal) and outcome != COMMAND_ID_REUSED:
            message = {"en": outcome.message.en, "ko": outcome.message.ko}
            at, withheld = world.now_ms(), world.writer.withheld
            bounce = parked.bounce(posted, world.app, outcome.code, at, withheld, message)
            await world.writer.write([removal, *bounce])
            about = {"letter": name_of(letter), "sender": posted.sender, "code": outcome.code}
            logger.info("letter refused", stream=self._stream, **about)
            self._tell(posted.sender, Nudge.MAIL)
        elif isinstance(outcome, Refusal) or outcome.commit is None:
            await world.writer.write([removal])  # The letter needed no commit, or is a repeat.

    async def _park(self, posted: Posted) -> None:
        problem, world = self._failures[posted][-1], self._world
        parking = parked.park(posted, world.now_ms(), problem)
        await world.writer.write([outbox.remove(posted), parking])
        logger.error("letter parked", stream=self._stream, sender=posted.sender, error=problem)
