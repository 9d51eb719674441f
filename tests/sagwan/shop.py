"""A feature that uses every part of the interface, beside the built-in game."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

import sagwan.game
from sagwan import (
    App,
    Command,
    Event,
    Feature,
    Id,
    Letter,
    MatchEnded,
    Name,
    Personal,
    Projection,
    Refusal,
    Restored,
    TableRow,
    Value,
    on,
)


class Wallet(Value):
    gold: int = 0
    motto: Personal = ""
    friends: tuple[str, ...] = ()
    interest_at: int | None = None


wallet = Feature("wallet", state=Wallet, owner="player", snapshot_every=3)
wallet.followers(lambda state: state.friends)


class Price(Value):
    id: str
    gold: int


class Prices(Value):
    prices: dict[str, Price]


def check(content):
    for price in content.prices.values():
        if price.gold < 0:
            yield "prices", price.id, "gold", "is below zero"


wallet.content(Prices, Path(__file__).with_name("tables"), check=check)
wallet.catalog(Prices)(lambda content: Prices(content.prices))


class GoldChanged(Event):
    amount: int


class MottoSet(Event):
    motto: Personal


class Befriended(Event):
    friends: tuple[str, ...]


class InterestSet(Event):
    at: int | None


wallet.event(GoldChanged)(lambda state, event: replace(state, gold=state.gold + event.amount))
wallet.event(MottoSet)(lambda state, event: replace(state, motto=event.motto))
wallet.event(Befriended)(lambda state, event: replace(state, friends=event.friends))
wallet.event(InterestSet)(lambda state, event: replace(state, interest_at=event.at))


class Earn(Command):
    gold: int


class Buy(Command):
    item: str
    hero_id: Id


class Give(Command):
    to: Id
    gold: int


class SetMotto(Command):
    motto: Name
    wallet_id: Id


class Befriend(Command):
    friends: tuple[Id, ...]


class Save(Command):
    for_ms: int


class GetWallet(Command):
    wallet_id: Id


class Richest(Command):
    at_least: int


class Blunder(Command):
    how: str


class Pay(Letter):
    gold: int


wallet.command(Earn)(lambda state, command, context: [GoldChanged(command.gold)])
wallet.command(Befriend)(lambda state, command, context: [Befriended(command.friends)])
wallet.command(SetMotto, who="followers")(lambda state, command, context: [MottoSet(command.motto)])
wallet.command(Save)(lambda state, command, context: [InterestSet(context.now + command.for_ms)])
wallet.query(GetWallet, who="followers")
wallet.letter(Pay)(lambda state, letter, context: [GoldChanged(letter.gold)])
wallet.bounce(Pay)(lambda state, letter, context: [GoldChanged(letter.gold)])
wallet.rewind(lambda state, earlier, context: [Restored.to(earlier)])


@wallet.command(Buy)
def buy(state, command, context):
    if (gold := context.content.prices[command.item].gold) > state.gold:
        return Refusal("NOT_ENOUGH_GOLD")
    return [
        GoldChanged(-gold),
        sagwan.game.hero.send(command.hero_id, sagwan.game.GiveXp(gold, "shop")),
    ]


@wallet.command(Give, waits=True)
def give(state, command, context):
    return [GoldChanged(-command.gold), wallet.send(command.to, Pay(command.gold))]


@wallet.command(Blunder)
def blunder(state, command, context):
    class Undeclared(Event):
        pass

    return {
        "undeclared": [Undeclared()],
        "wrong type": [MottoSet(5)],
        "nobody takes it": [GoldChanged(1), sagwan.game.hero.send("h", Pay(1))],
        "no list": GoldChanged(1),
    }[command.how]


@wallet.timer(lambda state: state.interest_at)
def pay_interest(state, context):
    return [GoldChanged(state.gold // 10), InterestSet(None)]


@wallet.reaction(sagwan.game.events.LeveledUp)
def reward_level(hero, event, context):
    yield wallet.send(hero.player_id, Pay(event.level))


@wallet.reaction(MatchEnded)
def reward_match(room, event, context):
    return [wallet.send(seat.player_id, Pay(100)) for seat in room.seats]


class WalletView(Value):
    motto: Personal | None
    gold: int | None


@wallet.view(WalletView)
def view(state, context):
    return WalletView(state.motto, state.gold if context.is_owner else None)


class Balance(TableRow):
    table = "balances"
    key = ("player_id",)

    player_id: str
    gold: int


@wallet.projection(Balance)
class Balances(Projection):
    gold: int = 0

    @on(GoldChanged)
    def changed(self, event, stamp):
        self.gold += event.amount
        yield Balance(stamp.id, self.gold)


class Rich(Value):
    player_id: str
    gold: int


@wallet.handler(Richest, richest=list[Rich])
async def richest(caller, command):
    sql = "SELECT player_id, gold FROM balances WHERE gold >= :least ORDER BY gold DESC LIMIT 10"
    return {"richest": await caller.query(Rich, sql, least=command.at_least)}


# Its part in the built-in arena.


class Stakes(Value):
    brought: dict[str, int] = {}


class GoldBrought(Event):
    gold: dict[str, int]


class Concede(Command):
    pass


class Wager(Value):
    gold_at_most: Annotated[int, Meta(ge=0)] = 1000


stakes = wallet.extend("arena", Stakes, options=Wager)
stakes.event(GoldBrought)(lambda state, event: Stakes(event.gold))
stakes.action(Concede)(lambda state, command, context: [MatchEnded("defeat")])


@stakes.start
def bring(state, context):
    if context.states[context.player_id].gold < 0:
        return Refusal("IN_DEBT")
    most = context.options.gold_at_most
    return [GoldBrought({player: min(own.gold, most) for player, own in context.states.items()})]


@stakes.amend
def buy_respawns(state, events, context):
    more = sum(state.brought.values())
    return [
        replace(event, respawns=event.respawns + more)
        if type(event) is sagwan.game.events.ArenaOpened
        else event
        for event in events
    ]


app = App(*sagwan.game.FEATURES, wallet)
