"""How a run grows: XP, levels, offers, chests and awakening."""

from events import survivor as events
from events.match import XpAwarded
from rules.combat import refusals
from rules.combat.commands import Action, ChooseAwakening, PickCard
from rules.combat.effects import Origin, give_status
from rules.combat.geometry import distance_squared
from rules.combat.health import heal
from rules.combat.numbers import percent
from rules.combat.state import Body
from rules.content.cards import Card
from rules.refusal import Refusal, refusal
from rules.survivor.draws import awakenable, draw
from rules.survivor.hand import hand_of
from rules.survivor.hero import refit
from rules.survivor.progress import RunScene

NO_SKILLS = refusal("WRONG_STATE", "In a survivor run you only move and jump.")


def loot(scene: RunScene, fallen: Body) -> None:
    spirit, hand = scene.content.spirits[fallen.build.kind], hand_of(scene)
    if xp := percent(spirit.xp, 100 + hand.stat("xp_pct")):
        scene.emit(events.RunXpGained(scene.fight.progress.hero, xp))
    lucky = spirit.rank == "common" and scene.roll("chest", 1000) < hand.stat("chest_per_mille")
    if lucky or spirit.rank == "elite":
        stage = scene.content.survivor.stage
        place = scene.place(fallen)[0], stage.ground_y - stage.chest_radius
        scene.emit(events.ChestDropped(fallen.id, *place))


def grow(scene: RunScene, hero: Body) -> None:
    """Handles one chest or one level at a time, so that there is never more than one offer."""
    run, survivor = scene.fight.progress, scene.content.survivor
    if scene.t < run.answered_at + survivor.growth.offer_gap_ms:
        return
    here, reach = scene.place(hero), survivor.stage.chest_radius + hero.build.radius
    touched = [chest for chest, at in run.chests.items() if distance_squared(here, at) <= reach**2]
    if touched:
        _open(scene, hero, min(touched))
    elif run.xp >= run.next_xp:
        _level_up(scene, hero)


def answer(scene: RunScene, hero: Body, action: Action) -> Refusal | None:
    if not isinstance(action, PickCard | ChooseAwakening):
        return NO_SKILLS
    offer = scene.fight.progress.offer
    kind = "card" if isinstance(action, PickCard) else "awakening"
    if offer is None or offer.kind != kind or action.card not in offer.cards:
        return refusals.NOT_OFFERED
    if kind == "card":
        _raise(scene, hero, action.card)
    else:
        _awaken(scene, hero, scene.content.cards[action.card])
    return None


def pay_class_xp(scene: RunScene, bonus: int = 0) -> None:
    """At each level as well as at the end, so that a run that is abandoned has paid too."""
    run = scene.fight.progress
    earned = percent(run.total_xp, scene.content.survivor.growth.class_xp_pct) + bonus
    if earned > run.class_xp:
        scene.emit(XpAwarded(run.hero, earned - run.class_xp))


def _level_up(scene: RunScene, hero: Body) -> None:
    run, growth = scene.fight.progress, scene.content.survivor.growth
    level = run.level + 1
    scene.emit(events.RunLeveledUp(hero.id, level, run.xp - run.next_xp, growth.next_xp(level)))
    pay_class_xp(scene)
    if cards := draw(scene):
        scene.emit(events.CardsOffered(hero.id, cards))
    else:
        heal(scene, hero.id, hero.id, growth.consolation_hp, "level")


def _open(scene: RunScene, hero: Body, chest: str) -> None:
    scene.emit(events.ChestOpened(hero.id, chest))
    ready = awakenable(scene.fight.progress.cards, scene.content)
    growing = [one.card.id for one in hand_of(scene).held if one.level < one.card.max_level]
    if len(ready) > 1:
        scene.emit(events.AwakeningsOffered(hero.id, tuple(card.id for card in ready)))
    elif ready:
        _awaken(scene, hero, ready[0])
    elif growing:
        _raise(scene, hero, growing[scene.roll("upgrade", len(growing))], from_chest=True)
    else:
        heal(scene, hero.id, hero.id, scene.content.survivor.growth.consolation_hp, "chest")


def _raise(scene: RunScene, hero: Body, card: str, *, from_chest: bool = False) -> None:
    level = scene.fight.progress.cards.get(card, 0) + 1
    scene.emit(events.CardPicked(hero.id, card, level, from_chest))
    for tag in hand_of(scene).synergies:
        if tag not in scene.fight.progress.synergies:
            scene.emit(events.SynergyReached(hero.id, tag))
    refit(scene)


def _awaken(scene: RunScene, hero: Body, card: Card) -> None:
    passive = next(one for one in card.passives if one in scene.fight.progress.cards)
    scene.emit(events.Awakened(hero.id, card.id, card.active, passive))
    refit(scene)
    show_ms = scene.content.survivor.growth.awakening_ms
    give_status(scene, Origin(hero, "awakening", scene.t), hero, "invulnerable", show_ms)
