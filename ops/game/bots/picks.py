"""How bots choose among the cards on offer."""

from ops.game.bots.mind import NOTHING, Intent, Level
from rules.combat.commands import ChooseAwakening, PickCard
from rules.combat.numbers import die
from rules.content import Content
from rules.content.cards import Card
from rules.survivor.progress import SurvivorProgress

_WHIM = 15


def answer_offer(level: Level, run: SurvivorProgress, seed: int, content: Content) -> Intent:
    """Even an idle bot takes something, since the clock stands still until it does."""
    if run.offer is None:
        return NOTHING

    def liking(card: str) -> int:
        worth = _worth(content.cards[card], run.cards, content) if level == "skilled" else 0
        return worth + die(seed, run.level, card, 0, _WHIM)

    card = max(run.offer.cards, key=liking)
    return Intent(action=PickCard(card) if run.offer.kind == "card" else ChooseAwakening(card))


def _worth(card: Card, held: dict[str, int], content: Content) -> int:
    """Prefers a few weapons, then a card for survival, then the shortest way to an awakening."""
    awakenings = [one for one in content.cards.values() if one.kind == "awakening"]
    paired = {one.active for one in awakenings if not held.keys().isdisjoint(one.passives)}
    if card.kind != "passive":
        promise = 15 if card.id in paired else 0
        if card.id in held:
            return 33 + 5 * held[card.id] + promise
        weapons = sum(content.cards[one].form is not None for one in held)
        return (60 if weapons < 3 else 25) + promise if card.form else 10
    waiting = [
        held[one.active]
        for one in awakenings
        if card.id in one.passives and one.active in held and one.active not in paired
    ]
    if waiting:
        return 50 + 5 * max(waiting)
    if any(card.hearts) or any(card.shield):
        return 60 if card.id not in held else 42
    if any(card.heal):
        return 38
    return 25 if card.id in held else 10
