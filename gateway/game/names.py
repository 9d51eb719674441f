"""Heroes' names, for code that is not answering a client."""

from collections.abc import Iterable

from events.character import Character
from gateway.game.views import HeroView, Names, name_of_hero, unnamed_view
from gateway.services import Services


class HeroNames:
    def __init__(self, services: Services) -> None:
        self._texts = services.texts

    async def of(self, hero_ids: Iterable[str]) -> Names:
        """The heroes' names, without those that have been erased."""
        heroes = {name_of_hero(hero_id): hero_id for hero_id in hero_ids}
        return {heroes[key]: name for key, name in (await self._texts.of(heroes)).items()}

    async def hero_view(self, character: Character) -> HeroView:
        return await self._texts.reveal(unnamed_view(character))
