"""Tells a connected player of heroes that an import, a quarantine or a repair gives or takes."""

from events.streams import hero_stream
from gateway import outbound
from gateway.cursors import Cursors
from gateway.link import Link
from gateway.services import Services
from persistence.accounts import players
from persistence.errors import Unavailable
from persistence.integrity import quarantine
from persistence.streams.places import Place
from rules.hero.state import Hero


class HeroFeed:
    def __init__(self, services: Services, link: Link, cursors: Cursors, player_id: str) -> None:
        self._services, self._link, self._cursors = services, link, cursors
        self._database, self._player_id = services.world.database, player_id
        self.quarantined: set[str] = set()
        """The heroes of whose quarantine the client has been told."""

    async def review(self) -> int:
        """Returns how many heroes the player has."""
        hero_ids = await self._database.read(players.heroes_of, self._player_id)
        held = await self._database.read(quarantine.among, list(map(hero_stream, hero_ids)))
        for hero_id in hero_ids:
            if hero_stream(hero_id) in held:
                self._withdraw(hero_id)
            elif hero_id in self.quarantined or hero_stream(hero_id) not in self._cursors:
                await self._present(hero_id)
        return len(hero_ids)

    def _withdraw(self, hero_id: str) -> None:
        if hero_id not in self.quarantined:
            self.quarantined.add(hero_id)
            self._link.send(outbound.HeroInfo(hero_id, None))

    async def _present(self, hero_id: str) -> None:
        stream, cursors = hero_stream(hero_id), self._cursors
        if is_new := stream not in cursors:
            cursors.follow(stream, held=True)
        hero = await self._services.directory.hero(hero_id)
        if not isinstance(hero, Hero):
            if hero.retryable:
                raise Unavailable("an actor did not answer")
            cursors.unfollow(stream)
            return
        version = hero.character.version
        if is_new:  # An imported hero's feed begins with its first commit, as a created one's does.
            start = version if hero_id in self.quarantined else 0
            cursors.place(stream, *cursors.cut_at.pop(stream, Place(start)))
        await cursors.send_through(stream, version)
        if stream in cursors:
            self.quarantined.discard(hero_id)
            view = await self._services.names.hero_view(hero.character)
            times = await cursors.times_of({stream: version})
            self._link.send(outbound.HeroInfo(hero_id, view, times.get(stream)))
            cursors.release(stream)
