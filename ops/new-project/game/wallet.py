"""Each player has a wallet. They spend from it, and support can add to it."""

from typing import Annotated

from msgspec import Meta

from sagwan import Command, Context, Correction, Decision, Event, Feature, Value, refusal

Amount = Annotated[int, Meta(ge=1, le=1_000_000)]

NOT_ENOUGH_COINS = refusal(
    "NOT_ENOUGH_COINS", "You do not have enough coins.", "코인이 부족합니다."
)


class Wallet(Value):
    coins: int = 100


wallet = Feature("wallet", state=Wallet, owner="player")


# Events are stored for good. The state is what they add up to.


class Spent(Event):
    amount: int


class Granted(Event):
    amount: int


@wallet.event(Spent, "Spent {amount} coins", "{amount} 코인을 썼습니다")
def spent(state: Wallet, event: Spent) -> Wallet:
    return Wallet(state.coins - event.amount)


@wallet.event(Granted, "Was granted {amount} coins", "{amount} 코인을 지급받았습니다")
def granted(state: Wallet, event: Granted) -> Wallet:
    return Wallet(state.coins + event.amount)


# A client sends {"type": "spend", "id": "...", "amount": 30}.


class Spend(Command):
    amount: Amount


@wallet.command(Spend)
def spend(state: Wallet, command: Spend, context: Context) -> Decision:
    if command.amount > state.coins:
        return NOT_ENOUGH_COINS
    return [Spent(command.amount)]


# Support gets a form for this in the console.


class GrantCoins(Correction):
    amount: Amount


@wallet.correction(GrantCoins)
def grant_coins(state: Wallet, correction: GrantCoins, context: Context) -> Decision:
    return [Granted(correction.amount)]
