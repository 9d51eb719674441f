"""Survivor runs in memory, on a stage where a test decides who enters and what is held."""

from msgspec.structs import replace

from events.character import Stats
from events.combat import Build, Damaged, Moved, Spawned
from events.survivor import CardsOffered, ChestDropped, RunXpGained
from rules.content.survivor import Horde
from rules.match.commands import Input, PickCard
from tests.support.matches import CONTENT, Game, character


def tuned(content=CONTENT, **sections):
    """`tuned(hero={"hearts": 2})` is the content with those keys of survivor.toml changed."""
    old = content.survivor
    new = {name: replace(getattr(old, name), **keys) for name, keys in sections.items()}
    return replace(content, survivor=replace(old, **new))


EMPTY = tuned(
    replace(CONTENT, hordes=(Horde("reaper", 600_000, 600_000, 1000),)),
    hero={"crit_chance_pct": 0},
    growth={"offer_gap_ms": 0},
)


class Run(Game):
    """No horde comes and no blow is critical by luck. Places are from where the hero starts."""

    HOME = (1600, 620)

    def __init__(self, content=EMPTY, seed=1, **cards):
        super().__init__([character("warrior", 1)], "survivor", seed, content)
        for card, level in cards.items():
            self.give(card, level)

    @property
    def hero(self):
        return self.match.bodies["hero"]

    @property
    def progress(self):
        return self.match.progress

    def give(self, card, level=1):
        for _ in range(level):
            self.commit([CardsOffered("hero", (card,))])
            self.act("hero", PickCard(card))

    def enemy(self, x, y=0, kind="wisp", hp=100_000, attack=0, speed=0):
        """Without an attack it cannot touch the hero."""
        body = f"e{self.match.serial}"
        build = Build(kind, Stats(hp, attack, 1000, speed, 40 if attack else 0), 20)
        self.commit([Spawned(body, "enemies", self.HOME[0] + x, self.HOME[1] + y, build)])
        return body

    def put(self, x, y, **motion):
        """Unlike the others, this takes a place on the stage."""
        self.commit([Moved("hero", x, y, **motion)])

    def wound(self, hp):
        self.commit([Damaged("test", "hero", self.hero.hp - hp, hp, self.hero.max_hp, "test")])

    def press(self, **pressed):
        return self.tick({"hero": Input(**pressed)})

    def open_chest(self):
        self.commit([ChestDropped(f"c{self.t}", *self.place("hero"))])
        return self.tick()

    def level_up(self):
        """The cards on offer, if any."""
        self.commit([RunXpGained("hero", self.progress.next_xp - self.progress.xp)])
        self.tick()
        return self.progress.offer.cards if self.progress.offer else ()
