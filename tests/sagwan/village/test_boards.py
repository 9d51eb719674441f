"""Which matches reach the leaderboards."""

import pytest

from events.boss import PhaseCleared
from events.combat import Died, Spawned
from events.scores import scores_stream
from sagwan.game import Hero, app, events
from sagwan.game.village.matches import parts
from sagwan.testing import given_match
from tests.support.matches import character
from tests.support.village import of_type, play_out, seat

MINA, JUN = (character("mage", id=name) for name in ("mina's", "jun's"))


def scored(match, outcome):
    """By player: the score, and the size of the party."""
    sent = dict(one for one in match.when_ended(outcome).outcome if isinstance(one, tuple))
    scores = {name: sent.get(scores_stream(name)) for name in ("mina", "jun")}
    return {name: (it.score.value, it.score.party_size) for name, it in scores.items() if it}


def after_a_tick(mode, characters=None, **heroes):
    return given_match(app, parts[mode], heroes, characters=characters).when_ticked(t=50)


@pytest.mark.parametrize(
    ("outcome", "scores"),
    [("victory", {"mina": (50, 2), "jun": (50, 2)}), ("defeat", {}), ("abandoned", {})],
)
def test_a_win_puts_its_time_on_the_board_of_its_party_size(outcome, scores):
    assert scored(after_a_tick("arena", mina=MINA, jun=JUN), outcome) == scores


def test_bots_and_leavers_are_left_out():
    with_a_bot = after_a_tick("arena", {"jun": Hero("jun", JUN, bot=True)}, mina=MINA, jun=JUN)
    with_a_leaver = after_a_tick("arena", mina=MINA, jun=JUN).when_left("jun")
    assert scored(with_a_bot, "victory") == scored(with_a_leaver, "victory") == {"mina": (50, 2)}


def test_a_lost_run_counts_by_its_kills():
    run = after_a_tick("survivor", mina=MINA)
    build = run.room.match.bodies[MINA.id].build
    run.given(Spawned("imp", "enemies", 0, 0, build), Died(MINA.id, "imp", "basic"))
    assert scored(run, "defeat") == {"mina": (1, 1)}


def test_only_a_whole_boss_fight_by_a_person_and_in_earnest_is_listed(game):
    def entries():
        return mina.send("get_leaderboard", board="boss")["entries"]

    def win(player, room, **options):
        match_id = player.send("start_match", roomId=room, **options)["room"]["matchId"]
        assert of_type(play_out(game, player), "MatchEnded")[0]["outcome"] == "victory"
        return match_id

    mina, bot = game.player("mina"), game.player("bot")
    win(bot, seat("boss", bot, bot=True))
    win(mina, room := seat("boss", mina), practice=True)
    assert entries() == []
    match_id = win(mina, room)
    [entry] = entries()
    [match] = game.sql("SELECT duration_ms FROM matches WHERE match_id = :id", id=match_id)
    assert (entry["rank"], entry["name"], entry["matchId"]) == (1, "Hero", match_id)
    assert entry["score"] == match["duration_ms"]


def test_a_retry_from_a_later_phase_is_not_listed():
    fight = given_match(app, parts["boss"], {"mina": MINA}).given(PhaseCleared(1))
    retry = fight.when_ended("defeat").when_started().when_ticked(t=50)
    assert scored(retry, "victory") == {}


def test_a_boss_fight_in_which_a_hero_changed_class_is_not_listed():
    for tier, scores in (1, {}), (2, {"mina": (50, 1)}):
        advanced = events.PlayerAdvanced("mina", MINA.id, "archmage", tier, MINA.stats)
        assert scored(after_a_tick("boss", mina=MINA).given(advanced), "victory") == scores
