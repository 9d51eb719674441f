"""What a reaction is given, and what a command that waits for its letter is told."""

import pytest

from sagwan import App, Command, Event, Feature, Letter, Refusal, Value
from sagwan.testing import Game, Refused


class Count(Value):
    count: int = 0


class Added(Event):
    count: int = 1


class Stored(Event):
    count: int


class Add(Command):
    pass


class Give(Command):
    to: str


class Peek(Command):
    vault_id: str


class Deposit(Letter):
    count: int


def purse_and_vault():
    purse = Feature("purse", state=Count, owner="player")
    purse.event(Added)(lambda state, event: Count(state.count + event.count))
    purse.command(Add, waits=True)(lambda *_: [Added()])
    vault = Feature("vault", state=Count, owner="player")
    vault.event(Stored)(lambda state, event: Count(state.count + event.count))
    purse.command(Give, waits=True)(lambda _, give, __: [Added(), vault.send(give.to, Deposit(7))])
    vault.letter(Deposit)(
        lambda _, letter, __: [Stored(letter.count)] if letter.count else Refusal("NOTHING")
    )
    return purse, vault


def test_each_reaction_rolls_anew():
    purse, vault = purse_and_vault()
    vault.reaction(Added)(
        lambda _, __, context: [vault.send(context.id, Deposit(1 + context.roll(10**12)))]
    )
    with Game(App(purse, vault)) as game:
        for name in ("Mina", "Mina", "Jun"):
            game.player(name).send(Add())
        assert len({event.count for _, event in game.history.events(Stored)}) == 3


def test_a_command_does_not_wait_for_the_letter_of_a_reaction():
    purse, vault = purse_and_vault()
    vault.reaction(Added)(lambda _, __, context: [vault.send(context.id, Deposit(0))])
    with Game(App(purse, vault)) as game:
        mina = game.player("Mina")
        for _ in ("sent", "resent"):
            assert mina.send(Add(id="one"))["purse"] == {"count": 1}
        assert mina.send(Give(mina.id))["vault"] == {"count": 7}
        with pytest.raises(Refused, match="NOT_FOUND"):
            mina.send(Give("nobody"))


@pytest.mark.parametrize(("who", "shown"), [("followers", None), ("anyone", {"count": 7})])
def test_the_reply_holds_the_receivers_view_only_if_the_player_could_ask_for_it(who, shown):
    purse, vault = purse_and_vault()
    vault.query(Peek, who=who)
    with Game(App(purse, vault)) as game:
        mina, jun = game.player("Mina"), game.player("Jun")
        assert mina.send(Give(jun.id)).get("vault") == shown
        assert jun.views[f"vault-{jun.id}"] == {"count": 7}
