"""Each player has a wallet. They spend from it, and support can add to it."""

from typing import Annotated

from msgspec import Meta

from sagwan import Command, Context, Correction, Decision, Event, Feature, Value, refusal

Amount = Annotated[int, Meta(ge=1, le=1_000_000)]

NOT_ENOUGH_GOLD = refusal("NOT_ENOUGH_GOLD", "You do not have enough gold.", "골드가 부족합니다.")


class Wallet(Value):
    gold: int = 100


wallet = Feature("wallet", state=Wallet, owner="player")


# Events are stored for good. The state is what they add up to.


class Spent(Event):
    amount: int


class Granted(Event):
    amount: int


@wallet.event(Spent, "Spent {amount} gold", "{amount} 골드를 썼습니다")
def spent(state: Wallet, event: Spent) -> Wallet:
    return Wallet(state.gold - event.amount)


@wallet.event(Granted, "Was granted {amount} gold", "{amount} 골드를 지급받았습니다")
def granted(state: Wallet, event: Granted) -> Wallet:
    return Wallet(state.gold + event.amount)


# A client sends {"type": "spend", "id": "...", "amount": 30}.


class Spend(Command):
    amount: Amount


@wallet.command(Spend)
def spend(state: Wallet, command: Spend, context: Context) -> Decision:
    if command.amount > state.gold:
        return NOT_ENOUGH_GOLD
    return [Spent(command.amount)]


# Support gets a form for this in the console.


class GrantGold(Correction):
    amount: Amount


@wallet.correction(GrantGold)
def grant_gold(state: Wallet, correction: GrantGold, context: Context) -> Decision:
    return [Granted(correction.amount)]
