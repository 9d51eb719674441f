"""Buying traits, and getting the gold back. `runs.py` has what they do."""

from sagwan import Command, Context, Correction, Decision, Event, Id, Phrase, Words, refusal
from sagwan.game.village.gold import not_enough_gold
from sagwan.game.village.state import Village, village

NO_SUCH_TRAIT = refusal("NOT_FOUND", "There is no such trait.")
MAX_RANK = refusal("MAX_RANK", "This trait is at its highest rank.")


class BuyTrait(Command):
    trait: Id


class RefundTraits(Command):
    pass


class RefundTraitsForPlayer(Correction, tag="refund_traits"):
    pass


class TraitBought(Event):
    trait: str
    rank: int
    price: int


class TraitsRefunded(Event):
    gold: int


@village.command(BuyTrait)
def buy(state: Village, command: BuyTrait, context: Context) -> Decision:
    if (trait := context.content.traits.get(command.trait)) is None:
        return NO_SUCH_TRAIT
    if (rank := state.traits.get(trait.id, 0)) >= len(trait.prices):
        return MAX_RANK
    if (price := trait.prices[rank]) > state.gold:
        return not_enough_gold(price, state.gold)
    return [TraitBought(trait.id, rank + 1, price)]


def refund(state: Village, _asked: object, context: Context) -> Decision:
    return [TraitsRefunded(state.spent)] if state.traits else []


village.command(RefundTraits)(refund)
village.correction(RefundTraitsForPlayer, Phrase("Refund all traits"))(refund)


@village.event(TraitBought)
def bought(state: Village, event: TraitBought) -> Village:
    traits = state.traits | {event.trait: event.rank}
    return state.plus(-event.price, traits=traits, spent=state.spent + event.price)


@village.event(TraitsRefunded, "Gave up all traits, and got {gold:,} gold back")
def refunded(state: Village, event: TraitsRefunded) -> Village:
    return state.plus(event.gold, traits={}, spent=0)


@village.sentence(TraitBought)
def tell_of_purchase(event: TraitBought, words: Words) -> str:
    return words.say(
        "Bought rank {rank} of {trait} for {price:,} gold",
        trait=name_of(event.trait, words),
        rank=event.rank,
        price=event.price,
    )


def name_of(trait_id: str, words: Words) -> str:
    """One that today's content lacks goes by its id."""
    trait = words.content.traits.get(trait_id)
    return str(trait.name.say(words.locale)) if trait else trait_id
