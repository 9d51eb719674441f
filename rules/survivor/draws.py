"""Which cards a level may offer, and which a chest may awaken."""

from collections import Counter
from collections.abc import Collection, Mapping

from rules.content import Content
from rules.content.cards import MAX_LEVEL, Card
from rules.content.survivor import Growth
from rules.survivor.progress import RunScene


def draw(scene: RunScene, without: Collection[str] = ()) -> tuple[str, ...]:
    """Different cards, as many as an offer holds or as are left. Each draw first rolls its kind."""
    run, growth = scene.fight.progress, scene.content.survivor.growth
    pool = [card for card in drawable(run.cards, scene.content) if card.id not in without]
    drawn: list[str] = []
    while pool and len(drawn) < growth.offer_size:
        kind = "active" if scene.chance("kind", active_pct(growth, run.level)) else "passive"
        card = _by_weight(scene, [card for card in pool if card.kind == kind] or pool)
        pool.remove(card)
        drawn.append(card.id)
    return tuple(drawn)


def active_pct(growth: Growth, level: int) -> int:
    shift = growth.late_active_pct - growth.early_active_pct
    steps = growth.late_level - 1
    return growth.early_active_pct + shift * min(level - 1, steps) // steps


def drawable(held: Mapping[str, int], content: Content) -> list[Card]:
    growth, cards = content.survivor.growth, content.cards
    used = Counter(cards[card].kind for card in held)
    has_room = {
        "active": used["active"] + used["awakening"] < growth.active_slots,
        "passive": used["passive"] < growth.passive_slots,
    }
    awakened = {cards[card].active for card in held if cards[card].kind == "awakening"}
    return [
        card
        for card in cards.values()
        if card.kind != "awakening" and card.weight and card.id not in awakened
        if (held[card.id] < MAX_LEVEL if card.id in held else has_room[card.kind])
    ]


def awakenable(held: Mapping[str, int], content: Content) -> list[Card]:
    return [
        card
        for card in content.cards.values()
        if card.kind == "awakening"
        and held.get(card.active) == MAX_LEVEL
        and any(passive in held for passive in card.passives)
    ]


def _by_weight(scene: RunScene, cards: list[Card]) -> Card:
    left = scene.roll("card", sum(card.weight for card in cards))
    for card in cards[:-1]:
        if (left := left - card.weight) < 0:
            return card
    return cards[-1]
