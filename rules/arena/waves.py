"""Waves: each sends its squads in on a timetable, and pays when the last enemy has fallen."""

from events.arena import WaveCleared, WaveStarted
from events.match import XpAwarded
from rules.arena.enemies import spawn
from rules.arena.progress import ArenaProgress
from rules.combat.clock import TICK_MS, due_times
from rules.combat.movement import finish
from rules.combat.scene import Scene
from rules.content.arena import Squad


def run_waves(scene: Scene[ArenaProgress]) -> None:
    progress = scene.fight.progress
    if progress.next_wave_at is None:
        _fight_on(scene, _squads(scene, progress.wave))
    elif progress.next_wave_at <= scene.t:
        wave = progress.wave + 1
        scene.emit(WaveStarted(wave, sum(squad.count for squad in _squads(scene, wave))))


def _squads(scene: Scene[ArenaProgress], wave: int) -> list[Squad]:
    return [squad for squad in scene.content.waves if squad.wave == wave]


def _fight_on(scene: Scene[ArenaProgress], squads: list[Squad]) -> None:
    ms = scene.t - scene.fight.progress.wave_since
    entering = [s for s in squads if ms - TICK_MS < s.first_ms + (s.count - 1) * s.every_ms]
    for squad in entering:
        for _ in due_times(squad.first_ms, squad.every_ms, squad.count, ms - TICK_MS, ms):
            spawn(scene, scene.content.enemies[squad.enemy])
    if not entering and not scene.fight.team("enemies"):
        _clear(scene, squads)


def _clear(scene: Scene[ArenaProgress], squads: list[Squad]) -> None:
    progress, content = scene.fight.progress, scene.content
    last = progress.wave == progress.waves
    scene.emit(WaveCleared(progress.wave, None if last else scene.t + content.arena.rest_ms))
    if xp := sum(squad.count * content.enemies[squad.enemy].xp for squad in squads):
        for hero in scene.fight.team("heroes"):
            scene.emit(XpAwarded(hero.id, xp))
    if last:
        finish(scene, "victory")
