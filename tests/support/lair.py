"""Boss fights in memory, with the three steps of each tick that the two actors take."""

import re
from hashlib import sha256

from msgspec.json import encode
from msgspec.structs import replace

from events.base import Commit
from events.boss import BOSS, Telegraphed
from events.combat import Moved, Struck
from rules import match as rules
from rules.audit import gather, judge
from rules.boss import decisions, state
from rules.boss.resolution import Resolution
from rules.content.boss import Bosses
from rules.match.commands import TICK_MS, Input
from tests.support.matches import CONTENT, Game, character

NORCIEL = CONTENT.boss.roster["norciel"]


def with_boss(sheet=NORCIEL, content=CONTENT, **changes):
    """The content, with another boss or with changes to this one."""
    sheet = replace(sheet, **changes)
    version = sha256(encode(sheet)).hexdigest()[:12]
    return replace(content, version=version, boss=Bosses(sheet.id, {sheet.id: sheet}))


def frail(hp):
    """Content in which each of Norciel's phases has this much HP, and it wakes at once."""
    phases = tuple(replace(phase, hp=hp) for phase in NORCIEL.phases)
    return with_boss(phases=phases, waking_ms=0)


def write_content(sagwan, folder, hp):
    """The same as a folder for `--content`, with phase changes as short as they may be."""
    sagwan("content", "export", folder)
    text = (file := folder / "boss.toml").read_text(encoding="utf-8")
    for key, value in {"hp": hp, "waking_ms": 0, "transition_ms": 3000}.items():
        text = re.sub(rf"(?m)^{key} = \d+", f"{key} = {value}", text)
    file.write_text(text, encoding="utf-8")
    return folder


class BossFight(Game):
    """`log` has both streams' events; `commits` has them as the store would."""

    def __init__(self, heroes, **options):
        self.commits = []
        super().__init__(heroes, mode="boss", **options)

    def commit(self, decision):
        if isinstance(decision, list) and decision:
            self.commits.append(Commit("room-r", 0, 0, self.t, tuple(decision)))
        return super().commit(decision)

    def tick(self, inputs=None, hits=()):
        if self.match.outcome:
            return []
        self.t += TICK_MS
        heroes_part = [*rules.tick(self.match, self.t, inputs or {}, self.content), *hits]
        resolution = Resolution(self.match, self.t, heroes_part, self.content)
        commit = None
        if decided := decisions.decide(self.boss, resolution.report, self.content):
            assert not (self.boss and decisions.is_idle(self.boss, resolution.report))
            version = self.boss.version + 1 if self.boss else 1
            commit = Commit("boss-m", version, 0, self.t, tuple(decided))
            self.boss = state.fold(self.boss, commit)
            self.commits.append(commit)
            self.log.append((self.t, decided))
        return self.commit(resolution.complete(self.boss, commit))

    def hit(self, amount, *sources):
        return self.tick(hits=[Struck(source, BOSS, "basic", amount) for source in sources])

    def audit(self):
        room, boss = ([c for c in self.commits if c.stream == s] for s in ("room-r", "boss-m"))
        return judge(gather(room, boss))

    def until(self, condition, seconds=120):
        for _ in range(seconds * 1000 // TICK_MS):
            if condition():
                return
            self.tick()
        raise AssertionError("it never came to pass")


class Duel(BossFight):
    """One hero who neither attacks nor heals, against a boss that may be held to one pattern."""

    def __init__(self, pattern=None, phase=1, gap=100, hp=100_000, sheet=NORCIEL, **options):
        if pattern:
            sheet = replace(sheet, patterns={pattern: sheet.patterns[pattern]})
        hero = character("warrior", level=1)
        hero = replace(hero, stats=replace(hero.stats, hp=hp, range=0))
        super().__init__([hero], content=with_boss(sheet), phase=phase, practice=True, **options)
        self.stand(gap)

    def stand(self, x, y=0):
        """Puts the hero so far from the boss."""
        boss_x, boss_y = self.place(BOSS)
        self.commit([Moved("hero", boss_x + x, boss_y + y)])

    def press(self, **pressed):
        return self.tick({"hero": Input(**pressed)})

    def warning(self):
        """Waits for the next pattern to begin."""
        self.tick()
        self.until(lambda: self.boss.attack and self.boss.since == self.t)
        return self.events(Telegraphed)[-1]

    def reach(self, t):
        self.wait(t - self.t)
