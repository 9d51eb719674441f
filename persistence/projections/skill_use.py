"""What each skill, card and basic attack does in a match."""

from msgspec import field

from events.combat import Attacked, Damaged, Died, Healed, SkillUsed
from events.match import MatchStarted
from persistence.projector.definition import Rows, Stamp, TableRow, on
from persistence.projector.in_match import InMatch


class SkillUse(TableRow):
    """Each skill, card or basic attack of each hero in each match."""

    table = "skill_use"
    key = ("match_id", "hero_id", "skill")

    match_id: str
    hero_id: str
    skill: str
    room_id: str
    uses: int = 0
    hits: int = 0
    enemy_damage: int = 0
    kills: int = 0
    healing: int = 0


class SkillUses(InMatch):
    edition = "695868c3"

    tallies: dict[str, SkillUse] = field(default_factory=dict)

    @on(MatchStarted)
    def started(self, _event: MatchStarted, _: Stamp) -> None:
        self.tallies = {}

    @on(SkillUsed, Attacked)
    def used(self, event: SkillUsed | Attacked, _: Stamp) -> Rows:
        if event.source in self.seated:
            skill = event.skill if isinstance(event, SkillUsed) else "basic"
            tally = self._tally(event.source, skill)
            tally.uses += 1
            yield tally

    @on(Damaged, Died)
    def hit(self, event: Damaged | Died, _: Stamp) -> Rows:
        if event.source in self.seated and event.target not in self.seated:
            tally = self._tally(event.source, event.cause)
            if isinstance(event, Damaged):
                tally.hits += 1
                tally.enemy_damage += event.amount
            else:
                tally.kills += 1
            yield tally

    @on(Healed)
    def healed(self, event: Healed, _: Stamp) -> Rows:
        if event.source in self.seated:
            tally = self._tally(event.source, event.cause)
            tally.healing += event.amount
            yield tally

    def _tally(self, hero: str, skill: str) -> SkillUse:
        key = f"{hero} {skill}"
        if key not in self.tallies:
            self.tallies[key] = SkillUse(self.match_id, hero, skill, self.room_id)
        return self.tallies[key]
