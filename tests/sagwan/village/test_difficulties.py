"""Who may start a harder match, and what is harder in it."""

import pytest
from msgspec.structs import replace

from events.boss import BossAwoke, LairOpened, PhaseCleared, Telegraphed
from events.combat import Spawned
from ops.content import BadContent, load
from ops.content.export import export
from rules.combat.numbers import percent
from sagwan.game import app
from sagwan.game.village.matches import Options, parts
from sagwan.game.village.state import Village
from sagwan.testing import Game, given_match
from tests.support.matches import CONTENT, character
from tests.support.short_content import short_content
from tests.support.village import code_of, play_out, seat, village_of


def twice_as_hard(content):
    rows = (
        replace(row, hp_pct=200, attack_pct=200, speed_pct=100) if row.difficulty == 2 else row
        for row in content.difficulties
    )
    return replace(content, difficulties=tuple(rows))


def start(mode, difficulty, host=1, guest=1):
    states = {
        "mina": Village(difficulties={mode: host}),
        "jun": Village(difficulties={mode: guest}),
    }
    seats = {name: character("mage", id=name) for name in [*states][: 1 + (mode != "survivor")]}
    content = twice_as_hard(CONTENT)
    return given_match(
        app, parts[mode], seats, states=states, options=Options(difficulty), content=content
    )


@pytest.mark.parametrize("mode", parts)
def test_difficulty_1_is_the_content_as_it_stands(mode):
    match = start(mode, 1)
    assert app.rooms.tuned(match.room, CONTENT) is CONTENT
    assert match.view() is None


def test_the_hosts_village_decides():
    start("arena", 2, host=1, guest=5).then_refused("DIFFICULTY_LOCKED")
    start("arena", 99, host=99).then_refused("NOT_FOUND")
    assert start("arena", 2, host=2, guest=1).view("jun").difficulty == 2


@pytest.mark.parametrize("mode", ["arena", "survivor"])
def test_enemies_are_as_much_stronger_as_the_table_says(mode):
    def first_enemy(match):
        while not (new := [e for e in match.when_ticked().outcome if isinstance(e, Spawned)]):
            pass
        return new[0].build.stats

    usual, harder = first_enemy(start(mode, 1)), first_enemy(start(mode, 2, host=2))
    assert (harder.hp, harder.attack) == (2 * usual.hp, 2 * usual.attack)


@pytest.mark.parametrize("mode", ["arena", "boss"])
def test_the_last_difficulty_is_meant_for_the_level_cap(mode):
    rows = [row for row in CONTENT.difficulties if row.mode == mode]
    assert rows[-1].level == CONTENT.progression.level_cap
    assert [row.gold_pct for row in rows] == sorted({row.gold_pct for row in rows})


def test_a_win_opens_the_next_for_the_whole_party_and_in_that_mode_alone(game):
    mina, jun = game.player("mina"), game.player("jun")
    room = seat("arena", mina, jun)
    assert code_of(mina.send, "start_match", roomId=room, difficulty=2) == "DIFFICULTY_LOCKED"
    assert code_of(mina.send, "start_match", roomId=room, difficulty=0) == "BAD_MESSAGE"
    mina.send("start_match", roomId=room)
    play_out(game, mina)
    for player in (mina, jun):
        mine = village_of(player)
        assert (mine["difficulties"], mine["lastPay"]["opened"]) == ({"arena": 2}, 2)
    mina.send("leave_room", roomId=room)
    jun.send("start_match", roomId=room, difficulty=2)
    assert game.sql("SELECT difficulty FROM match_difficulties ORDER BY 1") == [
        {"difficulty": 1},
        {"difficulty": 2},
    ]
    assert game.sql("SELECT DISTINCT mode, difficulty FROM player_difficulties") == [
        {"mode": "arena", "difficulty": 2}
    ]


def test_a_phase_that_was_reached_holds_only_at_its_difficulty():
    def first_phase(match):
        return next(event.phase for event in match.outcome if isinstance(event, LairOpened))

    match = start("boss", 1, host=2).given(PhaseCleared(1)).when_ended("defeat")
    match.when_started(options=Options(2), phase=2).then_refused("WRONG_STATE")
    assert first_phase(match.when_started()) == 2
    assert first_phase(match.when_ended("defeat").when_started(options=Options(2))) == 1
    match.given(PhaseCleared(1)).when_ended("defeat")
    assert first_phase(match.when_started(options=Options(2))) == 2
    assert first_phase(match.when_ended("defeat").when_started()) == 1


def test_the_bosss_own_actor_is_harder_too_also_after_a_kill():
    content = twice_as_hard(short_content())
    with Game(app, content=content) as game:
        mina = game.player("mina")
        room = seat("boss", mina)
        mina.send("start_match", roomId=room)
        play_out(game, mina)
        mina.send("start_match", roomId=room, difficulty=2)
        game.restart()
        play_out(game, mina)
        history = game.history
    (_, usual), (match_id, harder) = history.events(BossAwoke)
    assert (harder.max_hp, harder.max_stagger) == (2 * usual.max_hp, 2 * usual.max_stagger)
    attack = [event for id, event in history.events(Telegraphed) if id == match_id][-1]
    sheet = content.boss.roster[harder.boss]
    blow = sheet.forms_in(attack.phase)[attack.pattern].blows[0]
    damage_pct = 2 * sheet.phases[attack.phase - 1].damage_pct
    assert attack.strikes[0].damage == percent(blow.damage, damage_pct)


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("difficulties.csv", "\narena,2,", "\narena,3,", "row 3, column difficulty: must be 2"),
        ("difficulties.csv", ",1,100,", ",1,150,", "column hp_pct: must be 100"),
        ("rewards.csv", "\nboss,", "\nbos,", "column id"),
        ("traits.csv", ",damage_pct,", ",hearts,", "column effect"),
        ("traits.csv", "dodge_pct,4,", "dodge_pct,40,", "column amount: its ranks"),
        ("traits.csv", "{amount}", "{amuont}", "column description_en"),
        ("traits.csv", "|", "|1|", "column prices: must rise"),
    ],
)
def test_a_fault_in_a_table_is_named(tmp_path, file, old, new, problem):
    list(export(tmp_path))
    (tmp_path / file).write_text((tmp_path / file).read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(BadContent, match=f"{file}.*{problem}"):
        load(tmp_path)


def test_a_folder_from_before_the_village_gets_its_tables(tmp_path):
    list(export(tmp_path))
    for table in ("traits", "difficulties", "rewards"):
        (tmp_path / f"{table}.csv").unlink()
    assert load(tmp_path) == CONTENT
