"""What traits do in a survivor run."""

from collections import Counter

from msgspec.structs import replace

from sagwan import Command, Decision, Event, Id, MatchContext, Refusal, Words, refusal
from sagwan.game import draw_cards, events
from sagwan.game.village import matches
from sagwan.game.village.matches import Play
from sagwan.game.village.traits import name_of
from sagwan.game.village.tuning import Tuning

NOT_OFFERED = refusal("WRONG_STATE", "That card is not on offer now.")
NO_OTHER_CARDS = refusal("WRONG_STATE", "There is no other card to offer.")
NO_REROLLS = refusal("NONE_LEFT", "You have no reroll left.")
NO_BANISHES = refusal("NONE_LEFT", "You have no banishment left.")

run = matches.parts["survivor"]


class RerollCards(Command):
    pass


class BanishCard(Command):
    card: Id


class TraitsApplied(Event):
    traits: dict[str, int]
    """The rank of each."""
    bonuses: dict[str, int]
    """What they add to the stats of passive cards."""
    rerolls: int
    banishes: int


class CardsRerolled(Event):
    private = True  # So the player is sent the view, with what they have left.


class CardBanished(Event):
    private = True

    card: str


@run.start
def start(state: Play, context: MatchContext) -> Decision:
    if isinstance(begun := matches.start(state, context), Refusal):
        return begun
    held, ranks, effects = context.states[context.player_id].traits, {}, Counter[str]()
    for trait in context.content.traits.values():
        if rank := min(held.get(trait.id, 0), len(trait.prices)):
            ranks[trait.id] = rank
            effects[trait.effect] += rank * trait.amount
    if not ranks:
        return begun
    rerolls, banishes = effects.pop("rerolls", 0), effects.pop("banishes", 0)
    cards = draw_cards(context) if effects.pop("starting_card", 0) else ()
    applied = TraitsApplied(ranks, dict(effects), rerolls, banishes)
    return [*begun, applied, *([_offer(context, cards)] if cards else [])]


@run.action(RerollCards)
def reroll(state: Play, command: RerollCards, context: MatchContext) -> Decision:
    if not (old := _on_offer(context)):
        return NOT_OFFERED
    if not state.rerolls:
        return NO_REROLLS
    if not (new := draw_cards(context, without=old)):
        return NO_OTHER_CARDS
    return [CardsRerolled(), _offer(context, (*new, *old)[: len(old)])]


@run.action(BanishCard)
def banish(state: Play, command: BanishCard, context: MatchContext) -> Decision:
    """Another card takes its place in the offer, and no later level offers it."""
    if command.card not in (old := _on_offer(context)):
        return NOT_OFFERED
    if not state.banishes:
        return NO_BANISHES
    place = old.index(command.card)
    cards = (*old[:place], *draw_cards(context, without=old)[:1], *old[place + 1 :])
    return [CardBanished(command.card), _offer(context, cards)] if cards else NO_OTHER_CARDS


@run.event(TraitsApplied)
def applied(state: Play, event: TraitsApplied) -> Play:
    tuning = Tuning("survivor", state.difficulty, tuple(sorted(event.bonuses.items())))
    return replace(state, tuning=tuning, rerolls=event.rerolls, banishes=event.banishes)


@run.event(CardsRerolled, "Drew the cards again")
def rerolled(state: Play, event: CardsRerolled) -> Play:
    return replace(state, rerolls=state.rerolls - 1)


@run.event(CardBanished, "Banished the card {card}")
def banished(state: Play, event: CardBanished) -> Play:
    assert state.tuning is not None
    tuning = replace(state.tuning, banished=(*state.tuning.banished, event.card))
    return replace(state, tuning=tuning, banishes=state.banishes - 1)


@run.sentence(TraitsApplied)
def tell_of_traits(event: TraitsApplied, words: Words) -> str:
    traits = ", ".join(f"{name_of(trait, words)} {rank}" for trait, rank in event.traits.items())
    return words.say("Set out with {traits}", traits=traits)


def _on_offer(context: MatchContext) -> tuple[str, ...]:
    offer = context.room.match.progress.offer
    return offer.cards if offer and offer.kind == "card" else ()


def _offer(context: MatchContext, cards: tuple[str, ...]) -> events.CardsOffered:
    return events.CardsOffered(context.room.match.progress.hero, cards)
