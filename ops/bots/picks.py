"""How bots choose among the cards on offer."""

from ops.bots.mind import NOTHING, Intent, Level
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
    """Some weapons, something to stay alive with, and then the shortest way to an awakening."""
    kinds = [content.cards[one].kind for one in held]
    if card.kind != "passive":
        if card.id in held:
            return 35 + 5 * held[card.id]
        return 60 if card.form and len(kinds) - kinds.count("passive") < 3 else 30
    unlocks = [
        held[one.active]
        for one in content.cards.values()
        if one.kind == "awakening" and one.active in held and card.id in one.passives
        if held.keys().isdisjoint(one.passives)
    ]
    if unlocks:
        return 40 + 5 * max(unlocks)
    if any(card.hearts) or any(card.heal) or any(card.shield):
        return 42
    return 25 if card.id in held else 10
