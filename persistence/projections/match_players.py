"""How each hero did in each match."""

from msgspec import field
from msgspec.structs import replace

from events.combat import Damaged, Died, Healed
from events.match import MatchEnded, MatchStarted, XpAwarded
from events.room import CharacterChanged, PlayerJoined, PlayerLeft
from persistence.projector.definition import Rows, Stamp, TableRow, Time, on
from persistence.projector.in_match import InMatch


class MatchPlayer(TableRow):
    """Each hero in each match."""

    table = "match_players"
    key = ("match_id", "hero_id")
    indexes = (("hero_id", "started_at"),)

    match_id: str
    hero_id: str
    room_id: str
    player_id: str
    base_class: str = field(name="class")
    advanced_class: str | None
    tier: int
    level: int
    started_at: Time = 0
    left_at: Time | None = None
    enemy_damage: int = 0
    damage_taken: int = 0
    healing: int = 0
    kills: int = 0
    deaths: int = 0
    last_death_cause: str | None = None
    xp: int = 0


class MatchPlayers(InMatch):
    edition = "2f188a7b"

    ready: dict[str, MatchPlayer] = field(default_factory=dict)
    """The row that each seated hero would start a match with."""
    playing: dict[str, MatchPlayer] = field(default_factory=dict)

    @on(PlayerJoined, CharacterChanged)
    def sat_down(self, event: PlayerJoined | CharacterChanged, _: Stamp) -> None:
        if hero := event.character:
            build = (hero.base_class, hero.advanced_class, hero.tier, hero.level)
            self.ready[hero.id] = MatchPlayer("", hero.id, self.room_id, event.player_id, *build)

    @on(PlayerLeft)
    def left(self, event: PlayerLeft, stamp: Stamp) -> Rows:
        self.ready.pop(event.hero, None)
        if player := self.playing.get(event.hero):
            player.left_at = stamp.at
            yield player

    @on(MatchStarted)
    def started(self, event: MatchStarted, stamp: Stamp) -> Rows:
        self.playing = {
            hero: replace(row, match_id=event.match_id, started_at=stamp.at)
            for hero, row in self.ready.items()
        }
        yield from self.playing.values()

    @on(MatchEnded)
    def ended(self, _event: MatchEnded, _: Stamp) -> None:
        self.playing = {}

    @on(Damaged)
    def damaged(self, event: Damaged, _: Stamp) -> Rows:
        if player := self.playing.get(event.target):
            player.damage_taken += event.amount
            yield player
        elif player := self.playing.get(event.source):
            player.enemy_damage += event.amount
            yield player

    @on(Healed)
    def healed(self, event: Healed, _: Stamp) -> Rows:
        if player := self.playing.get(event.source):
            player.healing += event.amount
            yield player

    @on(Died)
    def died(self, event: Died, _: Stamp) -> Rows:
        if player := self.playing.get(event.target):
            player.deaths += 1
            player.last_death_cause = event.cause
            yield player
        elif player := self.playing.get(event.source):
            player.kills += 1
            yield player

    @on(XpAwarded)
    def paid(self, event: XpAwarded, _: Stamp) -> Rows:
        if player := self.playing.get(event.hero):
            player.xp += event.amount
            yield player
