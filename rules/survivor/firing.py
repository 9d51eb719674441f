"""When cards fire. Nobody presses anything: each has a timer, or waits for a hit or a kill."""

from events.survivor import Summoned
from rules.combat.casts import begin_cast
from rules.combat.clock import next_due
from rules.combat.geometry import Point, shifted
from rules.combat.state import Body
from rules.content.cards import Trigger, at
from rules.survivor.hand import Hand, Held, hand_of
from rules.survivor.progress import RunScene
from rules.survivor.skills import duration_of, offsets, radius_of


def fire_timers(scene: RunScene, hero: Body) -> None:
    """A card that attacks holds its fire until a foe is in reach."""
    hand, here = hand_of(scene), scene.place(hero)
    for held in _ready(scene, hero, hand, "timer"):
        if held.card.form is None:
            _fire(scene, hero, hand, held, here)
        elif foes := scene.nearest(scene.fight.foes(hero), here, _reach(hand, held)):
            _fire(scene, hero, hand, held, scene.place(foes[0]))


def fire_on(scene: RunScene, trigger: Trigger, foe_place: Point) -> None:
    if hero := scene.living(scene.fight.progress.hero):
        hand = hand_of(scene)
        for held in _ready(scene, hero, hand, trigger):
            _fire(scene, hero, hand, held, foe_place)


def _ready(scene: RunScene, hero: Body, hand: Hand, trigger: Trigger) -> list[Held]:
    """A card that only heals waits until the hero is wounded."""
    return [
        held
        for held in hand.held
        if held.card.trigger == trigger
        and hero.is_ready(held.card.id, scene.t)
        and (hero.hp < hero.max_hp or held.card.form or not at(held.card.heal, held.level))
    ]


def _reach(hand: Hand, held: Held) -> int:
    card, level, _ = held
    if card.form == "sweep" and card.anchor is None:
        return radius_of(card, level, hand.tuning(card))
    return at(card.range, level)


def _fire(scene: RunScene, hero: Body, hand: Hand, held: Held, foe_place: Point) -> None:
    card, level, _ = held
    if not scene.chance(card.id, at(card.chance_pct, level)):
        return
    skill, tuning = hand.skill(card), hand.tuning(card)
    ready_at = next_due(hero.ready_at.get(card.id, 0), skill.cooldown_ms, scene.t)
    aim = scene.place(hero) if card.anchor == "here" else foe_place
    cast = begin_cast(scene, hero, skill, aim, ready_at)
    if card.anchor is None:
        return
    follows = card.anchor == "escort"
    for offset in offsets(card, level):
        scene.emit(
            Summoned(
                hero.id,
                card.id,
                *(offset if follows else shifted((cast.aim_x, cast.aim_y), offset)),
                until=scene.t + duration_of(card, level, tuning),
                radius=radius_of(card, level, tuning) if card.form == "sweep" else 0,
                follows=follows,
                lure=at(card.range, level) if card.lures else 0,
            )
        )
