"""Heroes' names, for code that is not answering a client."""

from collections.abc import Iterable

from events.character import Character
from gateway.game.views import HeroView, Names, unnamed_view
from gateway.services import Services
from persistence.game import roster


class HeroNames:
    def __init__(self, services: Services) -> None:
        self._texts = services.texts

    async def of(self, hero_ids: Iterable[str]) -> Names:
        """The heroes' present names, without those that have been erased."""
        ids = list(hero_ids)
        return await self._texts.database.read(roster.names_of, ids) if ids else {}

    async def hero_view(self, character: Character) -> HeroView:
        """With the name that it had at the character's version."""
        return await self._texts.reveal(unnamed_view(character))
