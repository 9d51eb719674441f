"""The boss fight as a mode: where it begins, and the heroes' part of each tick."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from events.base import Event
from events.boss import BOSS, BallPickedUp, LairOpened
from events.character import Character, Stats
from events.combat import Build, Spawned
from rules.boss.lair import Lair, evolve
from rules.combat import controls, heroes
from rules.combat.commands import Action, Input, Setup
from rules.combat.geometry import Point, distance
from rules.combat.mode import Hit, Mode
from rules.combat.numbers import percent
from rules.combat.scene import Scene
from rules.combat.state import Body
from rules.combat.upkeep import pass_time
from rules.content import Content
from rules.content.boss import BossSheet
from rules.refusal import Refusal, refusal

LairScene = Scene[Lair]


class BossMode(Mode[Lair]):
    max_players = 4
    blank = Lair()

    def evolve(self, progress: Lair, event: Event, t: int) -> Lair:
        return evolve(progress, event, t)

    def map_size(self, content: Content) -> tuple[int, int]:
        sheet = content.boss.roster[content.boss.opponent]
        return sheet.width, sheet.height

    def begin(self, scene: LairScene, setup: Setup, previous: Lair | None) -> Refusal | None:
        sheet = scene.content.boss.roster[scene.content.boss.opponent]
        if previous is None or previous.boss != sheet.id or previous.reached > len(sheet.phases):
            previous = self.blank
        phase = previous.reached if setup.phase is None else setup.phase
        if not 1 <= phase <= len(sheet.phases):
            return _no_such_phase(len(sheet.phases))
        if phase > previous.reached and not setup.practice:
            return _not_reached(phase)
        scene.emit(LairOpened(sheet.id, phase, setup.practice, previous.reached, previous.paid))
        x, y = sheet.width // 2, sheet.height // 2
        apart = sheet.choice.mid_px // 2
        heroes.spawn_party(scene, setup.party, (x, y + apart))
        build = _build(sheet, phase, setup.party)
        scene.emit(Spawned(BOSS, "enemies", *scene.on_map((x, y - apart)), build))
        return None

    def tick(self, scene: LairScene, inputs: Mapping[str, Input]) -> None:
        controls.take_inputs(scene, inputs)
        pass_time(scene)
        controls.attack_with_heroes(scene)
        controls.walk_heroes(scene, inputs)
        _pick_up_ball(scene)

    def act(self, scene: LairScene, hero: Body, action: Action) -> Refusal | None:
        return controls.use_skill(scene, hero, action)

    def update_hero(self, scene: LairScene, character: Character) -> None:
        heroes.refit(scene, character)

    def weigh(self, scene: LairScene, hit: Hit) -> Hit:
        if hit.target == BOSS:
            return hit
        most = scene.bodies[hit.target].max_hp * sheet_of(scene).max_hit_pct // 100
        return replace(hit, amount=min(hit.amount, most))

    def drift(self, scene: LairScene, hero: Body) -> Point:
        pull = scene.fight.progress.pulls.get(hero.id)
        return (pull.vx, pull.vy) if pull and scene.t < pull.until and hero.alive else (0, 0)


def sheet_of(scene: LairScene) -> BossSheet:
    return scene.content.boss.roster[scene.fight.progress.boss]


def _build(sheet: BossSheet, phase: int, party: Sequence[Character]) -> Build:
    class_pct = sum(sheet.class_pct.get(hero.current_class, 100) for hero in party) // len(party)
    hp = percent(sum(one.hp for one in sheet.phases), sheet.party_pct[len(party) - 1], class_pct)
    stats = Stats(hp=hp, attack=0, attack_interval_ms=0, speed=sheet.speed, range=0)
    return Build(sheet.id, stats, sheet.radius, image=sheet.phases[phase - 1].look.image, boss=True)


def _pick_up_ball(scene: LairScene) -> None:
    ball, body = scene.fight.progress.ball, scene.bodies[BOSS]
    lies = ball is not None and ball.until < scene.t
    if ball and lies and distance(ball.place(scene.t), scene.place(body)) <= body.build.radius:
        scene.emit(BallPickedUp())


def _no_such_phase(phases: int) -> Refusal:
    return refusal("WRONG_STATE", "This boss has phases 1 to {phases}.", phases=phases)


def _not_reached(phase: int) -> Refusal:
    return refusal(
        "WRONG_STATE",
        "You have not reached phase {phase} yet, but you can practise it.",
        phase=phase,
    )
