"""Carries out one player's commands, each only once, and makes the replies."""

from typing import Any

from actors.runtime.messages import Accepted, Sender, Withdrawn
from actors.runtime.receipts import confirm, digest_of, outcome_of_letter, recall
from events.streams import id_of, kind_of
from gateway import outbound
from gateway.caller import Caller, Outcome, Reply
from gateway.follower import Follower
from gateway.inbound import bad_message
from gateway.protocol import protocol_of
from gateway.services import Services
from persistence.streams.rows import Cause
from rules.features.feature import Handler
from rules.features.messages import Command
from rules.features.personal import holds_text, texts_in, with_texts
from rules.refusal import Refusal
from rules.room.state import Room


class FeedBroken(Exception):
    """The client must reconnect: its feed failed part way through a change, or another connection
    has withdrawn this one's commands."""


def caller_of(player_id: str) -> str:
    return f"player:{player_id}"


class Handlers:
    def __init__(
        self, services: Services, follower: Follower, player_id: str, sender: Sender | None = None
    ) -> None:
        self._services, self._follower, self._player_id = services, follower, player_id
        self._directory, self._world = services.directory, services.world
        self._protocol = protocol_of(self._world.app)
        self._caller = caller_of(player_id)
        self._sender = sender or self._directory.sender(self._caller)

    async def reply_to(self, command: Command) -> outbound.Message | Refusal:
        handler, database = self._protocol.handlers[type(command)], self._world.database
        if isinstance(cause := self._cause_of(command), Refusal):
            return cause
        try:
            outcome: Outcome = await handler.handle(
                Caller(self._follower, self._sender.stamp(cause)), command
            )
            if isinstance(outcome, Refusal):
                outcome = await confirm(database, self._sender, cause, outcome)
            elif not isinstance(outcome, Accepted):
                outcome = await recall(database, cause) or outcome
        except Withdrawn as error:
            raise FeedBroken from error
        except Exception:
            self._sender.note_unknown_outcome()
            raise
        if not isinstance(outcome, Accepted):
            reply = outcome
        elif type(command) in self._world.app.waiting_commands:
            reply = await self._after_its_letter(outcome, handler)
        else:
            reply = await self._shown(outcome, handler)
        if isinstance(reply, Refusal):
            return reply
        shown = reply if handler.shows_state else {}
        ack: outbound.Message = self._protocol.Ack(command.id, **shown)
        return ack

    def _cause_of(self, command: Command) -> Cause | Refusal:
        if not holds_text(type(command)):
            return Cause(self._caller, command.id, digest_of(command))
        texts = texts_in(command)
        if any("\0" in text for text in texts.values()):  # PostgreSQL cannot store it.
            return bad_message("text may not hold a NUL")
        digest = digest_of(with_texts(command, lambda *_: ""))
        return Cause(self._caller, command.id, digest, texts or None)

    async def _after_its_letter(self, accepted: Accepted[Any], handler: Handler) -> Reply | Refusal:
        assert accepted.commit is not None
        reply = await self._shown(accepted, handler)
        taken = await outcome_of_letter(self._directory, accepted.commit)
        if isinstance(taken, Refusal):
            return taken
        if taken is not None and self._may_see(taken):
            return await self._shown(taken, handler) | reply
        return reply

    def _may_see(self, accepted: Accepted[Any]) -> bool:
        assert accepted.commit is not None
        stream, state = accepted.commit.stream, accepted.state
        if isinstance(state, Room):
            return state.seat_of(self._player_id) is not None
        feature = self._world.app.features[kind_of(stream)]
        return feature.shows(id_of(stream), state, self._player_id)

    async def _shown(self, accepted: Accepted[Any], handler: Handler) -> Reply:
        """A client that follows the stream has the commit before it gets the ack."""
        state, commit = accepted.state, accepted.commit
        assert commit is not None, "`Caller.send` makes a reply of one with no commit"
        if not self._follower.has_shown(commit):
            try:
                await self._follower.show(commit, state)
            except Exception as error:
                raise FeedBroken from error
        if not handler.shows_state:
            return {}
        if isinstance(state, Room):
            return {"room": await self._services.room_view(state)}
        kind = kind_of(commit.stream)
        return {kind: await self._follower.feeds[kind].view(commit.stream, state, commit.version)}
