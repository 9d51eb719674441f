"""What all connections share."""

from actors.directory import Directory
from events.streams import id_of, kind_of
from gateway.limits import Limits
from gateway.login import Logins, Tokens
from gateway.matchmaker import Matchmaker
from gateway.outbound import CommitFrames
from gateway.texts import Texts
from gateway.views import RoomView, view_of_room
from rules.features.context import Context
from rules.room.state import Room


class Services:
    def __init__(self, directory: Directory, secret: str, limits: Limits) -> None:
        self.directory, self.world, self.limits = directory, directory.world, limits
        self.tokens = Tokens(secret, self.world.now_ms)
        self.logins = Logins(self.world, self.tokens, limits.token_s)
        self.texts = Texts(self.world.database)
        self.matchmaker = Matchmaker(directory)
        self.frames = CommitFrames()

    async def room_view(self, room: Room) -> RoomView:
        seats = self.world.app.character and self.world.app.character.character
        return await self.texts.reveal(view_of_room(room, seats.view if seats else lambda _: None))

    async def view(self, stream: str, state: object, version: int, player_id: str) -> object:
        """A stream of any kind, as this player may see it."""
        if isinstance(state, Room):
            return await self.room_view(state)
        world = self.world
        context = Context(
            id=id_of(stream),
            version=version,
            now=world.now_ms(),
            content=world.content,
            player_id=player_id,
        )
        return await self.texts.reveal(world.app.features[kind_of(stream)].view_of(state, context))
