"""How the cards change each blow, given or taken."""

from msgspec.structs import replace

from events.survivor import Evaded
from rules.combat.mode import Hit
from rules.combat.numbers import percent
from rules.content.cards import MAX_LEVEL, at
from rules.survivor.hand import hand_of
from rules.survivor.progress import RunScene


def dealt(scene: RunScene, hit: Hit) -> Hit:
    hand, hero = hand_of(scene), scene.content.survivor.hero
    crit_pct = hero.crit_chance_pct + hand.stat("crit_chance_pct")
    if card := scene.content.cards.get(hit.cause):
        crit_pct += at(card.crit_pct, scene.fight.progress.cards.get(card.id, MAX_LEVEL))
    crit = scene.chance("crit", crit_pct)
    amount = percent(
        hit.amount,
        *hand.damage_pcts(hit.cause),
        hero.crit_damage_pct + hand.stat("crit_damage_pct") if crit else 100,
        100 - scene.content.spirits[scene.bodies[hit.target].build.kind].armor_pct,
    )
    return replace(hit, amount=max(amount, min(1, hit.amount)), crit=crit)


def taken(scene: RunScene, hit: Hit) -> Hit:
    hand = hand_of(scene)
    if scene.chance("dodge", hand.stat("dodge_pct")):
        scene.emit(Evaded(hit.source, hit.target))
        return replace(hit, amount=0)
    # Blows are 1 to 4 HP, so rounding would swallow most of a percentage. The fraction is rolled.
    whole, hundredths = divmod(hit.amount * (100 - hand.stat("armor_pct")), 100)
    return replace(hit, amount=max(1, whole + scene.chance("armor", hundredths)))
