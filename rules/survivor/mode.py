"""Survivor as a mode: how a run begins and ends, and the order of a tick."""

from collections.abc import Mapping

from events.base import Event
from events.character import Character
from events.match import Outcome
from events.survivor import Platform, RunOpened
from rules.combat.attacks import BASIC, attack_if_able
from rules.combat.commands import Action, Input, Setup
from rules.combat.mode import Hit, Mode
from rules.combat.movement import finish
from rules.combat.state import Body
from rules.combat.upkeep import pass_time
from rules.content import Content
from rules.content.combat import Skill
from rules.refusal import Refusal
from rules.survivor import blows, enemies, firing, growth
from rules.survivor.hand import hand_of
from rules.survivor.hero import restyle, spawn_hero
from rules.survivor.physics import move_hero
from rules.survivor.progress import RunScene, SurvivorProgress, evolve

_NOTHING_PRESSED = Input()


class SurvivorMode(Mode[SurvivorProgress]):
    max_players = 1
    blank = SurvivorProgress()

    def evolve(self, progress: SurvivorProgress, event: Event, t: int) -> SurvivorProgress:
        return evolve(progress, event, t)

    def map_size(self, content: Content) -> tuple[int, int]:
        return content.survivor.stage.width, content.survivor.stage.height

    def begin(self, scene: RunScene, setup: Setup, previous: SurvivorProgress | None) -> None:
        content, (character,) = scene.content, setup.party
        stage, rules = content.survivor.stage, content.survivor.growth
        last = next(one for one in content.hordes if content.spirits[one.spirit].rank == "last")
        scene.emit(
            RunOpened(
                character.id,
                (Platform(0, stage.width, stage.ground_y), *stage.platforms),
                content.survivor.physics,
                rules.next_xp(1),
                rules.active_slots,
                rules.passive_slots,
                last.first_ms,
            )
        )
        spawn_hero(scene, character)

    def tick(self, scene: RunScene, inputs: Mapping[str, Input]) -> None:
        hero_id, survivor = scene.fight.progress.hero, scene.content.survivor
        move_hero(scene, inputs.get(hero_id, _NOTHING_PRESSED))
        pass_time(scene)
        if scene.t >= survivor.weapon.first_ms:
            attack_if_able(scene, scene.bodies[hero_id])
        last_enemy = scene.fight.progress.last_enemy
        if last_enemy is not None and last_enemy not in scene.bodies:
            _end(scene, "victory", survivor.growth.victory_class_xp)
            return
        enemies.touch_hero(scene, scene.bodies[hero_id])
        hero = scene.living(hero_id)
        if hero is None or scene.t >= survivor.stage.time_limit_ms:
            _end(scene, "defeat")
            return
        firing.fire_timers(scene, hero)
        enemies.send_hordes(scene, hero)
        enemies.steer_enemies(scene, hero)
        growth.grow(scene, hero)

    def act(self, scene: RunScene, hero: Body, action: Action) -> Refusal | None:
        return growth.answer(scene, hero, action)

    def update_hero(self, scene: RunScene, character: Character) -> None:
        restyle(scene, character)

    def pay_earnings(self, scene: RunScene) -> None:
        growth.pay_class_xp(scene)

    def is_paused(self, progress: SurvivorProgress) -> bool:
        return progress.offer is not None

    def skill(self, scene: RunScene, caster: Body, skill_id: str) -> Skill:
        return hand_of(scene).skill(scene.content.cards[skill_id])

    def weigh(self, scene: RunScene, hit: Hit) -> Hit:
        on_hero = hit.target == scene.fight.progress.hero
        return blows.taken(scene, hit) if on_hero else blows.dealt(scene, hit)

    def after_hit(self, scene: RunScene, hit: Hit, target: Body) -> None:
        if target.team == "heroes":
            firing.fire_on(scene, "hurt", scene.place(scene.bodies[hit.source]))
            return
        if hit.cause == BASIC:
            firing.fire_on(scene, "hit", scene.place(target))
        if target.id not in scene.bodies:
            growth.loot(scene, target)
            firing.fire_on(scene, "kill", scene.place(target))


def _end(scene: RunScene, outcome: Outcome, bonus_xp: int = 0) -> None:
    growth.pay_class_xp(scene, bonus_xp)
    finish(scene, outcome)
