from game import app
from game.wallet import NOT_ENOUGH_COINS, GrantCoins, Spend, Spent, wallet
from sagwan.testing import Game, given, simulate


def test_a_player_spends_coins():
    after = given(app, wallet).when(Spend(30)).then(Spent(30))
    assert after.state.coins == 70


def test_a_player_cannot_spend_more_than_they_have():
    given(app, wallet, Spent(90)).when(Spend(11)).then_refused(NOT_ENOUGH_COINS)


def test_coins_from_support_reach_the_player_and_outlast_a_restart():
    with Game(app) as game:
        mina = game.player("Mina")
        assert mina.send(Spend(30))["wallet"] == {"coins": 70}
        game.correct(wallet, mina.id, GrantCoins(5))
        game.restart()
        assert mina.views[wallet.stream(mina.id)] == {"coins": 75}


def test_no_fault_takes_a_wallet_below_zero():
    async def play(bot):
        await bot.send(Spend(bot.rng.randint(1, 20)))

    def nobody_owes(history):
        assert all(state.coins >= 0 for state in history.states(wallet).values())

    simulate(app, play, [nobody_owes], seeds=2)
