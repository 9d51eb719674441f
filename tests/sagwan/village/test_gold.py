"""What matches pay."""

from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from events.boss import PhaseCleared
from events.combat import Died, Spawned
from sagwan import MatchEnded
from sagwan.game import app, events, village
from sagwan.game.village.content import Reward
from sagwan.game.village.gold import GoldEarned, PayGold
from sagwan.game.village.matches import BossWounded, Options, parts
from sagwan.game.village.state import Village
from sagwan.testing import Game, given_match
from tests.support.matches import CONTENT, character
from tests.support.short_content import short_content
from tests.support.village import of_type, play_out, seat, village_of

ROUND = replace(
    CONTENT,
    rewards={mode: Reward(mode, 200, 10, 3, 100) for mode in parts},
    difficulties=tuple(replace(row, gold_pct=100 * row.difficulty) for row in CONTENT.difficulties),
)


def match_of(mode, *players, difficulty=1):
    heroes = {player: character("warrior", id=f"of {player}") for player in players}
    host = {players[0]: Village(difficulties={mode: difficulty})}
    return given_match(
        app, parts[mode], heroes, states=host, options=Options(difficulty), content=ROUND
    )


def paid(match, outcome):
    """By player: their gold, and the difficulty that opens."""
    sent = match.when_ended(outcome).outcome
    pays = (one for one in sent if isinstance(getattr(one, "letter", None), PayGold))
    return {stream.removeprefix("village-"): (pay.gold, pay.opens) for stream, pay in pays}


@pytest.mark.parametrize(("outcome", "pay"), [("defeat", (17, None)), ("victory", (114, 2))])
def test_the_whole_party_is_paid_for_its_kills_its_waves_and_the_outcome(outcome, pay):
    match = match_of("arena", "mina", "jun")
    build = match.room.match.bodies["of jun"].build
    match.given(
        *(Spawned(enemy, "enemies", 0, 0, build) for enemy in ("e1", "e2")),
        *(Died("of mina", enemy, "basic") for enemy in ("e1", "e2")),
        Died("e3", "of jun", "basic"),
        events.WaveCleared(1),
    )
    assert paid(match, outcome) == {"mina": pay, "jun": pay}


def test_whoever_leaves_is_paid_for_what_was_achieved_until_then():
    match = match_of("arena", "mina", "jun").given(events.WaveCleared(1)).when_left("jun")
    match.given(events.WaveCleared(2))
    assert paid(match, "victory") == {"mina": (120, 2), "jun": (10, None)}


def test_a_match_in_which_nothing_was_achieved_writes_nothing_to_a_village():
    assert paid(match_of("arena", "mina"), "abandoned") == {}


def test_a_harder_match_pays_more_and_the_last_opens_nothing():
    last = max(row.difficulty for row in ROUND.difficulties if row.mode == "survivor")
    assert paid(match_of("survivor", "mina", difficulty=2), "victory") == {"mina": (200, 3)}
    assert paid(match_of("survivor", "mina", difficulty=last), "victory") == {
        "mina": (100 * last, None)
    }


def boss_with(hp):
    return SimpleNamespace(hp=hp, max_hp=300, floors=(200, 100, 0))


def test_the_boss_pays_for_damage_and_for_phases():
    match = match_of("boss", "mina").when_companion(boss_with(240)).then(BossWounded(20))
    match.when_companion(boss_with(239)).then()
    assert paid(match, "defeat") == {"mina": (43, None)}
    match = match_of("boss", "mina").when_companion(boss_with(195)).given(PhaseCleared(1))
    assert paid(match, "defeat") == {"mina": (83, None)}
    match.when_started().when_companion(boss_with(170)).then(BossWounded(10))


@pytest.mark.parametrize("mode", parts)
def test_a_match_on_a_server_pays_into_the_village_which_the_player_sees_at_once(game, mode):
    mina = game.player("mina")
    assert village_of(mina) == {"gold": 0, "traits": {}, "mail": []}
    match_id = mina.send("start_match", roomId=seat(mode, mina))["room"]["matchId"]
    [earned] = of_type(play_out(game, mina), "GoldEarned")
    assert earned["matchId"] == match_id
    assert mina.views[village.stream(mina.id)]["gold"] == earned["gold"] > 0
    assert game.sql("SELECT amount, reason, match_id, mode FROM gold_ledger") == [
        {"amount": earned["gold"], "reason": "match", "match_id": match_id, "mode": mode}
    ]


def test_practice_pays_nothing_and_opens_nothing(game):
    mina = game.player("mina")
    mina.send("start_match", roomId=seat("boss", mina), phase=3, practice=True)
    assert of_type(play_out(game, mina), "MatchEnded")[0]["outcome"] == "victory"
    assert village_of(mina) == {"gold": 0, "traits": {}, "mail": []}


def test_a_kill_at_any_step_after_the_last_player_leaves_pays_once():
    with Game(app, content=short_content()) as game:
        mina = game.player("mina")
        hero = mina.send("create_hero", name="Mina", **{"class": "warrior"})["hero"]["id"]
        for rounds, steps in enumerate(range(0, 60, 6), 1):
            room = mina.send("create_room", heroId=hero, mode="arena")["room"]["id"]
            mina.send("start_match", roomId=room)
            while not of_type(mina.events(), "WaveCleared"):
                game.advance(0.1)
            game.kill_after(steps)
            mina.send("leave_room", roomId=room)
            game.advance(3)
            history = game.history
            assert len(history.events(GoldEarned)) == len(history.events(MatchEnded)) == rounds
        assert game.restarts == rounds
