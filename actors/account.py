"""An account's actor. It changes the player's access in turn, each time with an event."""

from collections.abc import Iterable, Sequence
from typing import Any

from actors.feature import FeatureActor
from actors.runtime import sessions
from actors.runtime.messages import UNAVAILABLE, Accepted, Look, Order, Request, Seen
from actors.runtime.registry import Registry
from events.account import NoteMovedDevice, SessionEnded, TakeSeatAway, account_stream
from events.base import Commit, Event
from events.mail import Bounced, Letter
from events.streams import room_stream
from persistence.accounts import access, privacy
from persistence.db.changes import Change
from persistence.db.database import Connection
from persistence.errors import Conflict
from persistence.rooms import lobby
from persistence.streams import timers
from persistence.streams.rows import Cause
from rules.account import commands, decisions
from rules.account.access import Access, Identity
from rules.account.feature import Account
from rules.features.context import Context, Decision
from rules.refusal import Refusal

_Plan = tuple[Sequence[Event], list[Change], list[tuple[str, Letter]]]


async def ask_account(
    directory: Registry, player_id: str, command: object, cause: Cause | None = None
) -> Accepted[Account] | Refusal:
    if not sessions.keeps_accounts(directory.world):
        return UNAVAILABLE
    return await directory.send(account_stream(player_id), command, cause)


def tell_account(directory: Registry, player_id: str, command: object) -> None:
    """For what is only noted, and must hold nobody up."""
    if sessions.keeps_accounts(directory.world):
        directory.tell(account_stream(player_id), Request(command))


class AccountActor(FeatureActor):
    """Its rules also need the tables, so `execute` decides, and `decide` only hands that on."""

    _events: Sequence[Event] = ()
    _letters: Sequence[tuple[str, Letter]] = ()

    async def execute(
        self, command: object, cause: Cause | None = None, along: Sequence[Change] = ()
    ) -> Accepted[Any] | Refusal:
        # A preview's version is not compared, or a player could dodge a ban by logging in.
        command = command.command if isinstance(command, Order) else command
        try:
            return await self._attempt(command, cause, along)
        except Conflict as error:
            if type(error) is not Conflict:
                raise
            # Another player has just taken the identity, which a second look will show.
            return await self._attempt(command, cause, along)

    def decide(self, command: object) -> Decision:
        return self._events

    def letters(self, state: Account, commit: Commit) -> Iterable[tuple[str, Letter]]:
        return self._letters

    async def handle(self, message: object) -> object:
        """A preview must see the ban that is in force."""
        if not isinstance(message, Look):
            return await super().handle(message)
        held = await self.world.database.read(access.of, self._id, self.world.now_ms())
        state = decisions.with_ban(self._state, held) if held else None
        return Seen(state, self.journal.head.version)

    async def on_due(self) -> None:
        due_at = await self.world.database.read(timers.of, self.stream)
        if due_at is None or due_at > self.world.now_ms():
            return
        if self.world.presence.is_online(self._id):  # A clock has jumped, or the store was down.
            await self.world.writer.write([sessions.timer_for(self.world, self.stream)])
        elif self._state.session is None:
            await self.world.writer.write([timers.change(self.stream, None)])
        else:
            await self.execute(commands.EndSession(self._state.session))

    @property
    def _state(self) -> Account:
        return self.journal.state or Account()

    async def _is_nobodys(self) -> bool:
        """A note follows a read of the player's access, and any other command makes that read."""
        return False

    async def _attempt(
        self, command: object, cause: Cause | None, along: Sequence[Change]
    ) -> Accepted[Any] | Refusal:
        if isinstance(plan := await self._plan_for(command), Refusal):
            return plan
        self._events, changes, self._letters = plan
        return await super().execute(None, cause, [*along, *changes])

    async def _plan_for(self, command: object) -> _Plan | Refusal:
        match command:
            case commands.NoteLogin():
                return [command.event], [], []
            case commands.StartSession():
                timer = sessions.timer_for(self.world, self.stream)
                return [*await self._session_ending(), command.event], [timer], []
            case commands.EndSession() if command.session == self._state.session:
                return await self._session_ending(), [timers.change(self.stream, None)], []
            case commands.EndSession() | Bounced():  # Only a room that has closed bounces.
                return [], [], []
            case _:
                context = Context(now=self.world.now_ms(), seed=self.world.ids.seed())
                return await self.world.database.read(self._change_access, command, context)

    async def _session_ending(self) -> list[Event]:
        if (session := self._state.session) is None:
            return []
        due_at = await self.world.database.read(timers.of, self.stream)
        return [SessionEnded(session, sessions.end_of(self.world, due_at))]

    def _change_access(
        self, connection: Connection, command: object, context: Context
    ) -> _Plan | Refusal:
        if (before := access.of(connection, self._id, context.now)) is None:
            return self._feature.not_found
        if isinstance(outcome := decisions.decide(before, command, context), Refusal):
            return outcome
        events, after = outcome
        changes = [*access.changes(self._id, before, after)]
        letters: list[tuple[str, Letter]] = []
        if (identity := _newly_linked(before, after)) and (
            holder := access.holder_of(connection, identity)
        ):
            other, link = holder
            if not isinstance(command, commands.UseCode) or privacy.has_progress(connection, other):
                return decisions.IDENTITY_TAKEN
            theirs = access.of(connection, other, context.now)
            assert theirs is not None
            changes += access.changes(other, theirs, decisions.without_link(theirs, link))
            letters.append((account_stream(other), NoteMovedDevice(link)))
        if (after.ban or after.erased) and (room_id := lobby.room_of(connection, self._id)):
            letters.append((room_stream(room_id), TakeSeatAway(self._id)))
        return events, changes, letters


def _newly_linked(before: Access, after: Access) -> Identity | None:
    return next((link.identity for id, link in after.links.items() if id not in before.links), None)
