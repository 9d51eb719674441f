import pytest

from events.combat import Died
from events.survivor import Awakened, CardPicked, ChestDropped, ChestOpened
from tests.support.matches import Game, character
from tests.support.runs import Run


def played(level, seed):
    game = Game([character("warrior", 1)], "survivor", seed)
    game.play(level)
    return game


def test_skilled_bots_awaken_in_most_runs_and_win_some_in_about_ten_minutes():
    games = [played("skilled", seed) for seed in range(1, 6)]
    assert sum(bool(game.events(Awakened)) for game in games) >= 3
    won = [game for game in games if game.match.outcome == "victory"]
    assert won
    assert all(540_000 < game.t < 660_000 for game in won)


@pytest.mark.parametrize("seed", range(1, 6))
def test_an_idle_bot_dies(seed):
    game = played("idle", seed)
    assert (game.match.outcome, len(game.events(Died, target="hero"))) == ("defeat", 1)


@pytest.mark.parametrize("level", ["skilled", "novice", "idle"])
def test_every_bot_answers_both_kinds_of_offer(level):
    run = Run(A02=5, A15=5, P02=1)
    run.open_chest()
    run.play(level, seconds=1)
    assert len(run.events(Awakened)) == 1
    run.level_up()
    run.play(level, seconds=1)
    assert len(run.events(CardPicked)) == 12


@pytest.mark.parametrize("level", ["skilled", "novice"])
def test_a_bot_climbs_down_to_a_chest_beneath_it(level):
    run = Run()
    run.put(1600, 220)
    run.commit([ChestDropped("below", 1620, 616)])
    run.play(level, seconds=20)
    assert run.events(ChestOpened)
