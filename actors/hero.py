"""The hero's actor."""

from collections.abc import Iterable

import structlog

from actors.runtime.host import Host
from actors.runtime.messages import Read
from actors.runtime.registry import Registry
from events.base import Commit, name_of
from events.hero import Advanced, Enhanced, hero_stream
from events.mail import Bounced, Letter
from persistence.db.changes import Change
from persistence.game import roster
from rules.content import Content
from rules.hero import decisions
from rules.hero.commands import Delete
from rules.hero.refusals import NO_SUCH_HERO
from rules.hero.state import Hero
from rules.refusal import Decision, Refusal

logger = structlog.get_logger()


async def read_hero(directory: Registry, hero_id: str) -> Hero | Refusal:
    return await directory.ask(hero_stream(hero_id), Read()) or NO_SUCH_HERO


class HeroActor(Host[Hero]):
    # A room acks a join or a leave before the hero has read the letter about it.
    after_mail = frozenset({Delete})
    _balanced_for: Content | None = None

    async def on_loaded(self) -> None:
        self._balanced_for = None

    def decide(self, command: object) -> Decision:
        hero, content = self.journal.state, self.content
        is_balanced = self._balanced_for is content
        if not is_balanced and hero and not decisions.rebalance(hero.character, content):
            self._balanced_for = content
        return decisions.decide(hero, command, content, is_balanced=is_balanced)

    def undo(self, bounced: Bounced) -> Decision:
        return decisions.undo(self.journal.state, bounced)

    def letters(self, state: Hero, commit: Commit) -> Iterable[tuple[str, Letter]]:
        return decisions.letters(state, commit) if state.rooms else ()

    def changes(self, state: Hero, commit: Commit) -> Iterable[Change]:
        if (before := self.journal.state) is None:
            return [roster.enrol_hero(state.character.id, state.player_id, commit.at)]
        if before.deleted == state.deleted:
            return ()
        self.to_tell.append(state.player_id)
        return roster.note_deletion(self.stream, state.player_id, commit.version, state.deleted)

    def on_committed(self, state: Hero, commit: Commit) -> None:
        for event in commit.events:
            if type(event) is Advanced or type(event) is Enhanced:
                logger.info(
                    f"hero {name_of(event).lower()}",
                    stream=self.stream,
                    player=state.player_id,
                    advanced_class=event.advanced_class,
                    tier=event.tier if type(event) is Enhanced else 1,
                )
