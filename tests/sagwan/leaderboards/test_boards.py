from datetime import timedelta

import pytest

import sagwan.game
from events.scores import BestScoreSet
from events.times import from_iso, to_datetime
from gateway.protocol import protocol_of
from persistence.accounts import privacy
from rules.account.commands import BanPlayer, UnbanPlayer
from rules.leaderboards.board import MAX_SCORE
from rules.leaderboards.scores import StrikeScore
from rules.leaderboards.weeks import WEEK_MS, period_of, week_of
from sagwan import App, BadApp, Feature, PlayerJoined, Text
from sagwan.testing import Game, simulate
from sagwan_client import Refused
from tests.sagwan.leaderboards import darts
from tests.sagwan.leaderboards.darts import BOARDS, Rename, Report, app

ACCOUNT, SCORES = app.features["account"], app.features["scores"]


@pytest.fixture
def game():
    with Game(app) as opened:
        yield opened


def scored(game, **scores):
    players = [game.player(name) for name in scores]
    for player, (name, score) in zip(players, scores.items(), strict=True):
        player.send(Report(score, name=name))
    return players


def ask(game, board="darts", by="Onlooker", **options):
    game.sql("SELECT 1")  # Waits for the projections.
    return game.player(by).send("get_leaderboard", board=board, **options)


def listed(game, *board, **options):
    entries = ask(game, *board, **options)["entries"]
    return [(entry["rank"], entry["name"], entry["score"]) for entry in entries]


def test_equal_scores_share_a_rank_and_the_earliest_is_first(game):
    mina, *_ = scored(game, Mina=50, Joon=70, Sora=50, Hana=-3)
    mina.send(Report(50))
    mina.send(Report(20))

    ranking = [(1, "Joon", 70), (2, "Mina", 50), (2, "Sora", 50), (4, "Hana", -3)]
    assert listed(game) == listed(game, period="week") == ranking
    assert len(game.history.events(BestScoreSet)) == 2 * 4
    assert "own" not in ask(game)

    top = ask(game, by="Hana", limit=2)
    assert (top["own"]["rank"], top["total"], len(top["entries"])) == (4, 4, 2)
    assert listed(game, limit=2, after=top["next"]) == ranking[2:]
    assert "next" not in ask(game, limit=2, after=top["next"])
    assert listed(game, by="Sora", around=True, limit=3) == ranking[1:]
    assert listed(game, around=True, limit=1) == ranking[:1]
    assert not any(stream.startswith("scores") for stream in mina.views)


def test_each_board_difficulty_and_party_size_is_ranked_by_itself(game):
    mina, joon = scored(game, Mina=1, Joon=2)
    mina.send(Report(900, "sprint"))
    joon.send(Report(950, "sprint"))
    joon.send(Report(MAX_SCORE, difficulty=2))
    mina.send(Report(7, party_size=2))

    assert listed(game, "sprint") == [(1, "Mina", 900), (2, "Joon", 950)]
    assert listed(game, difficulty=2) == [(1, "Joon", MAX_SCORE)]
    assert listed(game, partySize=2) == [(1, "Mina", 7)]
    assert listed(game, difficulty=3) == []
    assert game.staff("/v1/catalog")["leaderboards"][1] == {
        "id": "sprint",
        "name": {"en": "Sprint", "ko": "달리기"},
        "unit": "ms",
        "lowestFirst": True,
    }


def test_a_week_turns_on_monday_and_a_late_score_counts_for_its_own(game):
    [mina] = scored(game, Mina=90)
    ends_at = from_iso(ask(game)["weekEndsAt"])
    assert f"{to_datetime(ends_at):%a %T}" == "Mon 00:00:00"
    assert f"{to_datetime(from_iso(ask(game, 'sprint')['weekEndsAt'])):%a %T}" == "Sun 15:00:00"

    game.skip((ends_at - game.now) / 1000)
    assert listed(game, period="week") == []
    mina.send(Report(10))
    mina.send(Report(95, ago_ms=3_600_000))
    mina.send(Report(99, ago_ms=WEEK_MS + 3_600_000))
    periods = ("all", "week", "last_week")
    assert [listed(game, period=period)[0][2] for period in periods] == [99, 10, 95]

    game.skip(WEEK_MS / 1000)
    mina.send(Report(5))
    assert [listed(game, period=period)[0][2] for period in periods] == [99, 5, 10]
    assert len(game.sql("SELECT * FROM leaderboard_entries")) == 3


def test_weeks_are_those_of_iso_8601():
    times = ("2027-01-03T23:59:59.999", "2027-01-04T00:00:00")
    assert [period_of(week_of(from_iso(time))) for time in times] == ["2026-W53", "2027-W01"]


def test_a_score_from_a_clock_that_was_ahead_blocks_no_week(game):
    game.player("Mina").send(Report(90, ago_ms=-52 * WEEK_MS))
    game.player("Mina").send(Report(10))
    assert listed(game, period="week") == [(1, None, 10)]


def banned(game, player, hours=None):
    game._players = {name: one for name, one in game._players.items() if one is not player}
    game.correct(ACCOUNT, player.id, BanPlayer(hours))


def test_a_banned_player_is_left_out_until_the_ban_ends_or_is_lifted(game):
    mina, joon, sora = scored(game, Mina=90, Joon=70, Sora=50)
    banned(game, mina)
    banned(game, joon, hours=1)
    banned(game, joon, hours=3)
    sora.send(Report(99, of=mina.id))
    assert listed(game) == listed(game, period="week") == [(1, "Sora", 50)]

    game.restart()
    game.skip(2 * 3600)
    assert ask(game)["total"] == 1
    game.skip(3600)
    assert listed(game) == [(1, "Joon", 70), (2, "Sora", 50)]
    game.correct(ACCOUNT, mina.id, UnbanPlayer())
    assert listed(game)[0] == (1, "Mina", 99)


def test_a_first_score_that_comes_after_the_ban_is_left_out(game):
    mina, joon = game.player("Mina"), game.player("Joon")
    banned(game, mina)
    assert game.history.states("scores") == {}

    joon.send(Report(99, of=mina.id))
    assert listed(game) == []
    assert {row["status"] for row in game.sql("SELECT * FROM leaderboard_entries")} == {"banned"}


def test_a_name_can_change_and_goes_with_an_erasure(game):
    [mina] = scored(game, Mina=90)
    mina.send(Rename("Nami"))
    assert listed(game) == [(1, "Nami", 90)]
    assert "Nami" not in str(game.sql("SELECT * FROM leaderboard_entries"))

    game.erase(mina)
    assert listed(game) == [(1, None, 90)]


def test_support_strikes_a_score_and_can_bring_it_back(game):
    mina, _ = scored(game, Mina=40, Joon=70)
    game.skip(WEEK_MS / 1000)
    mina.send(Report(9000))
    path, strike = f"/v1/staff/players/{mina.id}/corrections", {"kind": "strike_score"}
    strike |= {"board": "darts", "score": 9000}

    preview = game.staff(path.replace("corrections", "previews"), strike)
    assert preview["sentences"][0] == (
        "Struck off: 9,000 on Darts (darts) for all time, at difficulty 1 in a party of 1"
    )
    assert listed(game)[0] == (1, "Mina", 9000)
    game.staff(path, strike | {"id": "c1", "reason": "a cheat"})
    assert listed(game) == [(1, "Joon", 70), (2, "Mina", 40)]
    assert listed(game, period="week") == []
    with pytest.raises(Refused, match="no such score"):
        game.correct(SCORES, mina.id, StrikeScore("darts", score=9000))

    game.correct(SCORES, mina.id, StrikeScore("darts"))
    assert listed(game) == [(1, "Joon", 70)]
    back = {"kind": "rewind", "toVersion": preview["version"], "id": "c2", "reason": "a mistake"}
    game.staff(f"/v1/staff/streams/scores-{mina.id}/corrections", back)
    assert listed(game)[0] == listed(game, period="week")[0] == (1, "Mina", 9000)


def test_an_entry_bears_its_heros_present_name_and_goes_with_a_ban_on_the_hero():
    seats = Feature("seats")
    board = seats.leaderboard("seats", Text("Seats", "자리"))
    seats.reaction(PlayerJoined)(
        lambda _, event, at: [board.post(event.player_id, 1, at=at.now, character_id=event.hero)]
    )
    with Game(App(*sagwan.game.FEATURES, seats)) as game:
        mina = game.player("Mina")
        hero = mina.send("create_hero", name="Rude", **{"class": "warrior"})["hero"]["id"]
        mina.send("create_room", heroId=hero, mode="arena")
        assert listed(game, "seats") == [(1, "Rude", 1)]
        mina.send("rename_hero", heroId=hero, name="Kind")
        assert listed(game, "seats") == [(1, "Kind", 1)]

        del game._players["Mina"]
        ban = {"kind": "ban", "id": "c1", "reason": "a cheat"}
        game.staff(f"/v1/staff/heroes/{hero}/corrections", ban)
        assert listed(game, "seats") == []


def test_each_player_is_left_with_their_best_whatever_fails():
    async def play(bot):
        await bot.send(Report(score := bot.rng.randrange(1000)))
        bot.notes[bot.id] = max(score, bot.notes.get(bot.id, 0))

    def bests_are_listed(history):
        rows = history.sql("SELECT player_id, score FROM leaderboard_entries WHERE period = 'all'")
        assert {row["player_id"]: row["score"] for row in rows} == history.notes

    assert simulate(app, play, [bests_are_listed], seeds=1, players=2)["BestScoreSet"]


def test_a_device_with_scores_is_not_given_away_by_a_recovery(game):
    mina, joon = game.player("Mina"), game.player("Joon")
    mina.send(Report(1, of=joon.id))
    with game._site.disk.database.reading() as connection:
        assert privacy.has_progress(connection, joon.id)


def test_bad_requests_are_refused(game):
    for options in ({"limit": 101}, {"after": "x"}, {"period": "day"}, {"difficulty": 2**70}):
        with pytest.raises(Refused, match="BAD_MESSAGE"):
            ask(game, **options)
    with pytest.raises(Refused, match="no such leaderboard"):
        ask(game, "chess")


@pytest.mark.parametrize("score", [MAX_SCORE + 1, -MAX_SCORE - 1, 1.5, True])
def test_a_score_out_of_range_is_an_error(score):
    with pytest.raises(ValueError, match="a score on darts is a whole number within ±9,007"):
        BOARDS["darts"].post("p", score, at=0)


def test_a_plain_name_would_stay_in_the_log():
    with pytest.raises(ValueError, match="Personal"):
        BOARDS["darts"].post("p", 1, at=0, name="Mina")


def test_boards_are_checked_when_they_are_declared():
    other, name = Feature("other"), Text("Darts", "다트")
    for id, options in (("A/B", {}), ("a", {"unit": "s"}), ("a", {"week_offset": timedelta(7)})):
        with pytest.raises(BadApp, match="leaderboard"):
            other.leaderboard(id, name, **options)
    assert "scores" not in App(other).features
    other.leaderboard("darts", name)
    with pytest.raises(BadApp, match="both claim the leaderboard darts"):
        App(darts.darts, other)


def test_a_connection_has_no_feed_of_scores():
    assert list(protocol_of(app).feeds) == ["darts"]
