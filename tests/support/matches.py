"""Matches in memory: no store, no actors and no clock but the match's own."""

from msgspec.structs import replace

from events.character import Character, SpUpgrades, Stats
from events.combat import Build, Damaged, Moved, Spawned, StatusApplied
from ops.content import builtin
from ops.game.bots.minds import make_mind
from rules import match as rules
from rules.hero.formulas import form_of, xp_for
from rules.match.commands import TICK_MS, Input, Setup, UseSkill
from rules.refusal import Refusal

CONTENT = builtin()
CLASSES = [*CONTENT.classes, *CONTENT.advancements]
WON_AT_ONCE = replace(
    CONTENT,
    version="00000000a4e2",
    waves=(replace(CONTENT.waves[0], count=1, first_ms=50),),
    enemies={key: replace(one, hp=1) for key, one in CONTENT.enemies.items()},
    arena=replace(CONTENT.arena, first_wave_ms=50, spawn_distance=100),
)


def character(kind, level=15, id="hero", tier=1, content=CONTENT):
    """A hero of any of the twelve classes, with no SP spent."""
    advanced = kind if kind in content.advancements else None
    base = content.advancements[kind].base_class if advanced else kind
    stats, skills, image = form_of(content, base, advanced, tier)
    xp = xp_for(level, content.progression)
    return Character(
        id, base, level, advanced, tier, SpUpgrades(), level - 1, xp, stats, stats, skills, image, 1
    )


def party(*kinds, level=15):
    return [character(kind, level, id=f"hero{seat}") for seat, kind in enumerate(kinds)]


class Game:
    """Drives a match as a room would, and keeps its commits in `log` as (t, events)."""

    boss = None

    def __init__(self, heroes, mode="arena", seed=1, content=CONTENT, previous=None, **setup):
        self.content, self.seed, self.t, self.log, self.match = content, seed, 0, [], previous
        self.commit(rules.start(Setup("m", mode, seed, tuple(heroes), **setup), previous, content))

    def commit(self, decision):
        if decision and not isinstance(decision, Refusal):
            self.log.append((self.t, decision))
            self.match = rules.fold(self.match, decision, self.t)
        return decision

    def tick(self, inputs=None):
        if self.match.paused:
            return []
        self.t += TICK_MS
        return self.commit(rules.tick(self.match, self.t, inputs or {}, self.content))

    def wait(self, ms):
        for _ in range(ms // TICK_MS):
            self.tick()

    def act(self, hero, action):
        return self.commit(rules.act(self.match, self.t, hero, action, self.content))

    def play(self, level="skilled", seconds=900):
        """Lets bots play every hero, to the end or for so long. Returns the outcome."""
        minds = {
            hero.id: make_mind(level, self.match.mode, hero.id, self.seed, self.content)
            for hero in self.match.team("heroes")
        }
        for _ in range(seconds * 1000 // TICK_MS):
            if self.match.outcome:
                break
            seen = rules.public(self.match)
            intents = {hero: mind.think(seen, self.t, self.boss) for hero, mind in minds.items()}
            for hero, intent in intents.items():
                if intent.action:
                    self.act(hero, intent.action)
            self.tick({hero: intent.input for hero, intent in intents.items() if intent.input})
        return self.match.outcome

    def timed(self, kind, /, **fields):
        """(t, event) for each event so far of a type, and with these values."""
        return [
            (t, event)
            for t, events in self.log
            for event in events
            if isinstance(event, kind) and all(getattr(event, k) == v for k, v in fields.items())
        ]

    def events(self, kind, /, **fields):
        return [event for _, event in self.timed(kind, **fields)]

    def amounts(self, kind, /, **fields):
        return [(t, event.amount) for t, event in self.timed(kind, **fields)]

    def place(self, body):
        return self.match.bodies[body].motion.place(self.t)


class Yard(Game):
    """An arena to which no wave comes. Places are given from where "hero" starts."""

    HOME = (1500, 1000)

    def __init__(self, kind, *allies, level=15, content=CONTENT, **more):
        quiet = replace(content, arena=replace(content.arena, first_wave_ms=10**9))
        super().__init__([character(kind, level, content=content), *allies], content=quiet, **more)
        self.put("hero", 0, 0)

    def at(self, x, y=0):
        return self.HOME[0] + x, self.HOME[1] + y

    def offset(self, body):
        x, y = self.place(body)
        return x - self.HOME[0], y - self.HOME[1]

    def put(self, body, x, y=0):
        self.commit([Moved(body, *self.at(x, y))])

    def dummy(self, x, y=0, hp=100_000, attack=0, reach=0, speed=0, boss=False):
        """An enemy that only stands there. Given an attack and a reach, it hits once a second."""
        body = f"e{self.match.serial}"
        build = Build("dummy", Stats(hp, attack, 1000, speed, reach), boss=boss)
        self.commit([Spawned(body, "enemies", *self.at(x, y), build)])
        return body

    def wound(self, body, hp):
        old = self.match.bodies[body]
        self.commit([Damaged("test", body, old.hp - hp, hp, old.max_hp, "test")])

    def stun(self, body, ms):
        self.commit([StatusApplied("test", body, "stun", "test", self.t, self.t + ms)])

    def cast(self, slot, x=100, y=0, hero="hero"):
        return self.act(hero, UseSkill(slot, *self.at(x, y)))

    def press(self, **pressed):
        return self.tick({"hero": Input(**pressed)})
