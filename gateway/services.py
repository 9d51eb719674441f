"""What all connections share."""

from collections.abc import Iterable

import structlog

from actors.directory import Directory
from events.streams import room_stream
from gateway.accounts.providers import Oidc, Providers
from gateway.contents import Contents
from gateway.flusher import Flusher
from gateway.limits import Limits
from gateway.login import Logins, Tokens
from gateway.matchmaker import Matchmaker
from gateway.outbound import CommitFrames
from gateway.repeater import Repeater
from gateway.texts import Texts
from gateway.views import RoomView, view_of_room
from rules.features.context import Context
from rules.room.state import Room

logger = structlog.get_logger()


class Services:
    def __init__(
        self, directory: Directory, secret: str, limits: Limits, oidc: Iterable[Oidc] = ()
    ) -> None:
        self.directory, self.world, self.limits = directory, directory.world, limits
        self.tokens = Tokens(secret, self.world.now_ms)
        self.logins = Logins(self.world, self.tokens, limits.token_s, directory)
        self.providers = Providers(oidc, self.world.now_ms)
        self.texts = Texts(self.world.database)
        self.contents = Contents(self.world)
        self.matchmaker = Matchmaker(directory)
        self.frames, self.flusher = CommitFrames(), Flusher()
        self.repeater = Repeater(limits.repeat_s)

    async def room_view(self, room: Room) -> RoomView:
        seats = self.world.app.character and self.world.app.character.character
        return await self.texts.reveal(view_of_room(room, seats.view if seats else lambda _: None))

    async def view(self, stream: str, state: object, version: int, player_id: str) -> object:
        """A stream of any kind, as this player may see it. None if the feature's view raises."""
        if isinstance(state, Room):
            return await self.room_view(state)
        world, (kind, _, id) = self.world, stream.partition("-")
        context = Context(
            id=id, version=version, now=world.now_ms(), content=world.content, player_id=player_id
        )
        try:
            view = world.app.features[kind].view_of(state, context)
        except Exception:  # A bug in one view must not keep its player from connecting.
            logger.exception("a view failed", stream=stream)
            return None
        return await self.texts.reveal(view)

    async def part_views(self, room: Room, player_id: str) -> dict[str, object]:
        own = room.parts and room.match and await self.contents.of(room.match.content_version)
        try:
            views = self.world.app.rooms.part_views(room, player_id, own or self.world.content)
        except Exception:
            logger.exception("a view failed", stream=room_stream(room.id))
            return {}
        return await self.texts.reveal(views)
