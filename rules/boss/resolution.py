"""The room's side of a boss tick: what it reports to the boss, and how it applies the answer."""

from collections.abc import Iterable, Sequence
from typing import Any

from events.base import Commit, Event
from events.boss import (
    BOSS,
    BossAnswered,
    BossOpened,
    PhaseChanged,
    PhaseCleared,
    Pulled,
    Telegraphed,
)
from events.combat import Despawned, Died, Interrupted, Struck
from events.match import XpAwarded
from events.shapes import Circle
from rules.boss.blows import strike_due
from rules.boss.mode import BossMode, LairScene, sheet_of
from rules.boss.state import Boss
from rules.boss.turn import Report
from rules.combat.effects import Origin, give_status
from rules.combat.geometry import distance, resized, way
from rules.combat.movement import dash, finish, stop, walk
from rules.combat.scene import Scene
from rules.combat.state import Fight
from rules.content import Content

_MODE = BossMode()
_STEER_MS = 250


class Resolution:
    """A tick that waits for the boss. Give `report` to the boss, and its answer to `complete`."""

    def __init__(
        self, fight: Fight[Any], t: int, heroes_part: Iterable[Event], content: Content
    ) -> None:
        self._scene: LairScene = Scene(fight, _MODE, t, content)
        for event in heroes_part:
            self._scene.emit(event)
        hits = tuple(event for event in self._scene.events if isinstance(event, Struck))
        self.report = Report(t, self._scene.fight, hits, sheet_of(self._scene))

    def complete(self, boss: Boss, commit: Commit | None) -> list[Event]:
        """All of the room's events for the tick. `boss` is as it is after its commit, if any."""
        scene = Scene(self.report.fight, _MODE, self.report.t, self._scene.content)
        if commit is not None:
            scene.emit(BossAnswered(commit.version))
            _obey(scene, boss, commit.events)
        if boss.attack is not None:
            strike_due(scene, boss.attack, boss.since)
        elif boss.stance == "pursuing":
            _pursue(scene, boss)
        if scene.fight.outcome is None and not scene.fight.foes(scene.bodies[BOSS]):
            finish(scene, "defeat")
        # What a hit did is the boss's to record.
        return [e for e in (*self._scene.events, *scene.events) if not isinstance(e, Struck)]


def _obey(scene: LairScene, boss: Boss, decided: Sequence[Event]) -> None:
    for event in decided:
        body = scene.bodies[BOSS]
        match event:
            case Telegraphed():
                stop(scene, body)
                _pull(scene, event)
            case BossOpened(reason="stagger"):
                _break_off(scene)
            case BossOpened(reason="fetch"):
                _fetch(scene, event.until - scene.t)
            case PhaseChanged():
                _break_off(scene)
                _fetch(scene, event.duration_ms)
                origin = Origin(body, "phase_change", scene.t)
                give_status(scene, origin, body, "invulnerable", event.duration_ms)
                _clear(scene, event.phase - 1)
            case Died():
                _clear(scene, boss.phase)
                scene.emit(Despawned(BOSS))
                finish(scene, "victory")


def _break_off(scene: LairScene) -> None:
    scene.emit(Interrupted(BOSS))
    stop(scene, scene.bodies[BOSS])


def _fetch(scene: LairScene, within_ms: int) -> None:
    if (ball := scene.fight.progress.ball) is not None:
        body = scene.bodies[BOSS]
        here, there = scene.place(body), ball.place(ball.until)
        dash(scene, body, way(here, there), distance(here, there), within_ms)


def _pull(scene: LairScene, attack: Telegraphed) -> None:
    """Suction ends when tracking does, and draws nobody past the boss."""
    suction, ms = sheet_of(scene).patterns[attack.pattern].suction, attack.tracks_until - scene.t
    if suction is None or ms == 0:
        return
    body = scene.bodies[BOSS]
    here = scene.place(body)
    for hero in scene.within(scene.fight.foes(body), Circle(suction.radius), here):
        there = scene.place(hero)
        room = max(0, distance(there, here) - body.build.radius)
        speed = min(suction.speed, room * 1000 // ms)
        if speed and not hero.has("invulnerable", scene.t):
            scene.emit(Pulled(hero.id, *resized(way(there, here), speed), attack.tracks_until))


def _pursue(scene: LairScene, boss: Boss) -> None:
    body, target = scene.bodies[BOSS], scene.bodies.get(boss.target or "")
    if target is not None and (scene.t - boss.since) % _STEER_MS == 0:
        course = way(scene.place(body), scene.place(target))
        walk(scene, body, resized(course, body.build.stats.speed), _STEER_MS)


def _clear(scene: LairScene, phase: int) -> None:
    """Pays every hero in the match, fallen or away too, who was not paid in an earlier try."""
    lair, xp = scene.fight.progress, sheet_of(scene).phases[phase - 1].xp
    heroes = [] if lair.practice or not xp else scene.fight.team("heroes")
    unpaid = tuple(hero.id for hero in heroes if phase not in lair.paid.get(hero.id, ()))
    scene.emit(PhaseCleared(phase, unpaid))
    for hero_id in unpaid:
        scene.emit(XpAwarded(hero_id, xp))
