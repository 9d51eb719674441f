"""The arena as a mode: the order of a tick, respawns and defeat."""

from collections.abc import Mapping

from events.arena import ArenaOpened, RespawnScheduled
from events.base import Event
from events.character import Character
from events.combat import Respawned
from rules.arena.enemies import run_enemies
from rules.arena.progress import ArenaProgress, evolve
from rules.arena.waves import run_waves
from rules.combat import controls, heroes
from rules.combat.commands import Action, Input, Setup
from rules.combat.effects import Origin, give_status
from rules.combat.geometry import Point
from rules.combat.mode import Hit, Mode
from rules.combat.movement import finish
from rules.combat.scene import Scene
from rules.combat.state import Body
from rules.combat.upkeep import pass_time
from rules.content import Content
from rules.refusal import Refusal

ArenaScene = Scene[ArenaProgress]


class ArenaMode(Mode[ArenaProgress]):
    max_players = 4
    blank = ArenaProgress()

    def evolve(self, progress: ArenaProgress, event: Event, t: int) -> ArenaProgress:
        return evolve(progress, event, t)

    def map_size(self, content: Content) -> tuple[int, int]:
        return content.arena.width, content.arena.height

    def begin(self, scene: ArenaScene, setup: Setup, previous: ArenaProgress | None) -> None:
        arena = scene.content.arena
        waves = max(squad.wave for squad in scene.content.waves)
        scene.emit(ArenaOpened(waves, arena.respawn.times, arena.first_wave_ms))
        heroes.spawn_party(scene, setup.party, _centre(scene))

    def tick(self, scene: ArenaScene, inputs: Mapping[str, Input]) -> None:
        _respawn(scene)
        controls.take_inputs(scene, inputs)
        pass_time(scene)
        controls.attack_with_heroes(scene)
        run_enemies(scene)
        controls.walk_heroes(scene, inputs)
        run_waves(scene)
        if scene.fight.outcome is None and _is_lost(scene):
            finish(scene, "defeat")

    def act(self, scene: ArenaScene, hero: Body, action: Action) -> Refusal | None:
        return controls.use_skill(scene, hero, action)

    def update_hero(self, scene: ArenaScene, character: Character) -> None:
        heroes.refit(scene, character)

    def after_hit(self, scene: ArenaScene, hit: Hit, target: Body) -> None:
        progress = scene.fight.progress
        fell = target.team == "heroes" and not scene.living(target.id)
        if fell and progress.respawns_used.get(target.id, 0) < progress.respawns:
            scene.emit(RespawnScheduled(target.id, scene.t + scene.content.arena.respawn.delay_ms))


def _centre(scene: ArenaScene) -> Point:
    return scene.fight.width // 2, scene.fight.height // 2


def _respawn(scene: ArenaScene) -> None:
    for hero_id, returns_at in scene.fight.progress.returns_at.items():
        if returns_at <= scene.t:
            hero = scene.bodies[hero_id]
            allies = scene.fight.allies(hero)
            place = scene.place(allies[0]) if allies else _centre(scene)
            scene.emit(Respawned(hero_id, *place, hero.max_hp))
            grace_ms = scene.content.arena.respawn.invulnerable_ms
            give_status(scene, Origin(hero, "respawn", scene.t), hero, "invulnerable", grace_ms)


def _is_lost(scene: ArenaScene) -> bool:
    for body in scene.bodies.values():
        if body.hp > 0 and body.team == "heroes":
            return False
    return not scene.fight.progress.returns_at
