import pytest

from hill import (
    CORNERS,
    HILL,
    MATCH_MS,
    NOBODY_NEAR,
    POINTS_TO_WIN,
    SHOVE_MS,
    TOO_SOON,
    Crowned,
    Placed,
    Scored,
    Shove,
    Shoved,
    Turned,
    Walk,
    app,
    match,
)
from sagwan import MatchEnded, MatchStarted
from sagwan.testing import Game, given_match, simulate


@pytest.fixture
def duel():
    return given_match(app, match, ["mina", "joon"])


def test_players_start_in_corners_and_walk_from_there(duel):
    duel.then(Placed("mina", CORNERS[0]), Placed("joon", CORNERS[1]))
    duel.when_ticked({"mina": Walk(1, 0)}).then(Turned("mina", (1, 0)))
    duel.when_ticked(t=250).then(Placed("mina", (-2, -3)))


def test_only_one_who_is_alone_on_the_hill_scores(duel):
    duel.given(Placed("mina", HILL)).when_ticked(t=1000).then(Scored("mina", 1))
    duel.given(Placed("joon", HILL)).when_ticked(t=2000).then()


def test_a_shove_needs_a_neighbour_and_a_pause(duel):
    duel.when(Shove()).then_refused(NOBODY_NEAR)
    duel.given(Placed("mina", HILL), Placed("joon", (1, 1)))
    duel.when(Shove()).then(Shoved("mina", SHOVE_MS), Placed("joon", CORNERS[1]))
    duel.when(Shove(), t=SHOVE_MS - 50).then_refused(TOO_SOON)


def test_a_shove_sends_each_to_their_own_corner_also_after_somebody_has_left():
    trio = given_match(app, match, ["ara", "mina", "joon"]).when_left("ara")
    trio.given(Placed("mina", HILL), Placed("joon", (1, 1)))
    trio.when(Shove(), player="mina").then(Shoved("mina", SHOVE_MS), Placed("joon", CORNERS[2]))


def test_a_match_without_a_king_ends_in_time(duel):
    duel.when_ticked(t=MATCH_MS).then(MatchEnded("defeat"))


def test_a_match_survives_a_kill_and_is_played_to_its_end():
    with Game(app) as game:
        mina, joon = game.player("Mina"), game.player("Joon")
        room = mina.send("create_room", mode="hill")["room"]["id"]
        joon.send("join_room", roomId=room)
        mina.send("start_match", roomId=room)
        mina.press(Walk(1, 1))
        while game.history.states("room")[room].parts["hill"].climbers[mina.id].cell != HILL:
            game.advance(0.01)
        mina.press(Walk(0, 0))
        game.advance(4)
        assert game.history.events(Scored)

        game.restart()
        assert joon.room.status == "playing"
        game.advance(POINTS_TO_WIN)

        assert joon.room.status == "ended"
        heard = joon.events()
        points = [event["points"] for event in heard if event["type"] == "Scored"]
        assert points == list(range(1, POINTS_TO_WIN + 1))
        assert game.history.events(Crowned) == [(room, Crowned(mina.id))]

        [won] = game.sql("SELECT score FROM leaderboard_entries WHERE period = 'all'")
        assert won["score"] == POINTS_TO_WIN * 1000
        [king] = joon.send("get_leaderboard", board="hill", partySize=2)["entries"]
        assert (king["rank"], king["playerId"], king["score"]) == (1, mina.id, won["score"])


def test_every_match_comes_to_its_end_whatever_fails():
    async def play(bot):
        if bot.room is None:
            await bot.send("quick_join", mode="hill")
        elif bot.room.status != "playing":
            await bot.send("start_match", roomId=bot.room.id)
        else:
            bot.press(Walk(bot.rng.randint(-1, 1), bot.rng.randint(-1, 1)))

    def each_match_ends_once(history):
        assert len(history.events(MatchStarted)) == len(history.events(MatchEnded))

    seen = simulate(app, play, [each_match_ends_once], seeds=1, players=2)

    assert seen["MatchEnded"]
