"""Support puts a village, or a hero, back as it was."""

from datetime import timedelta, timezone
from itertools import count

from events.times import to_datetime, to_iso
from sagwan.game import hero, village
from sagwan.game.village.mail import ClaimMail
from tests.support.village import code_of, correct, new_hero, play_out, seat, village_of

_ids = count()


def moment(game):
    """A time with nothing else in its millisecond."""
    game.advance(0.01)
    at = game.now
    game.advance(0.01)
    return at


def correct_hero(game, hero_id, kind, **fields):
    body = {"id": f"hero {next(_ids)}", "kind": kind, "reason": "a test"} | fields
    return game.staff(f"/v1/staff/heroes/{hero_id}/corrections", body)


def test_a_village_goes_back_with_one_row_in_the_ledger_and_claimed_mail_stays_claimed(game):
    mina = game.player("mina")
    correct(game, mina, "grant_gold", gold=100)
    for text in ("claimed", "kept"):
        correct(game, mina, "send_mail", text=text, gold=7)
    then = moment(game)
    mina.send(ClaimMail("2"))
    correct(game, mina, "grant_gold", gold=9000)
    correct(game, mina, "send_mail", text="by the bug", gold=10**6)
    mina.send("buy_trait", trait="family_talisman")
    later, rich = moment(game), village_of(mina)

    seoul = to_datetime(then).astimezone(timezone(timedelta(hours=9))).isoformat()
    first = correct(game, mina, "rewind_village", to=seoul, id="once")
    assert correct(game, mina, "rewind_village", to=seoul, id="once") == first
    seen = mina.views[village.stream(mina.id)]
    assert (seen["gold"], seen["traits"]) == (100, {})
    assert [mail["text"] for mail in seen["mail"]] == ["kept"]
    assert code_of(mina.send, ClaimMail("2")) == code_of(mina.send, ClaimMail("6")) == "NOT_FOUND"
    assert correct(game, mina, "rewind_village", to=to_iso(then)[:-1])["sentences"] == []
    assert game.sql("SELECT amount, balance FROM gold_ledger WHERE reason LIKE 'r%'") == [
        {"amount": 100 - rich["gold"], "balance": 100}
    ]
    assert game.sql("SELECT rank FROM player_traits") == [{"rank": 0}]

    correct(game, mina, "rewind_village", to=to_iso(later))
    assert village_of(mina) == rich
    assert game.sql("SELECT sum(amount) AS gold FROM gold_ledger") == [{"gold": rich["gold"]}]
    assert code_of(correct, game, mina, "rewind_village", to="2020-01-01T00:00:00Z") == "NOT_FOUND"


def test_a_hero_is_rewound_in_mid_match_keeps_its_seat_and_is_paid_once(game):
    mina = game.player("mina")
    room = seat("arena", mina)
    [hero_id], then = game.history.states(hero), to_iso(moment(game))
    correct_hero(game, hero_id, "grant_xp", xp=5250)
    mina.send("rename_hero", heroId=hero_id, name="Renamed")
    mina.send("advancement_request", heroId=hero_id, advancedClass="archmage")
    mina.send("start_match", roomId=room)
    done = correct_hero(game, hero_id, "rewind", to=then)
    assert {"field": "level", "label": "Level", "before": 15, "after": 1} in done["differences"]
    [seated] = mina.room.players
    assert (seated.character.level, seated.character.name) == (1, "Renamed")

    play_out(game, mina)
    won, paid = to_iso(moment(game)), (village_of(mina), game.history.states(hero)[hero_id])
    assert paid[0]["gold"]
    for to in (then, won):
        correct_hero(game, hero_id, "rewind", to=to)
        correct_hero(game, hero_id, "rewind_village", to=to)
    game.restart()
    assert village_of(mina) == paid[0]
    assert game.history.states(hero)[hero_id].character.xp == paid[1].character.xp


def test_the_tables_and_the_timeline_follow_a_heros_rewinds(game):
    mina = game.player("mina")
    hero_id, born = new_hero(mina), to_iso(moment(game))
    correct_hero(game, hero_id, "grant_xp", xp=10**6)
    mina.send("advancement_request", heroId=hero_id, advancedClass="archmage")
    grown = to_iso(moment(game))
    tables = (
        "SELECT xp, staff_xp, level, sp, advanced_class, tier FROM heroes",
        "SELECT sum(staff_xp) AS xp FROM hero_days",
        "SELECT number, undone_at IS NULL AS holds, enhanced_at IS NULL AS plain FROM advancements",
        "SELECT count(*) AS levels FROM level_ups",
    )
    before = list(map(game.sql, tables))

    first = correct_hero(game, hero_id, "rewind", to=born, id="once")
    assert correct_hero(game, hero_id, "rewind", to=born, id="once") == first
    heroes, days, advancements = ([*game.sql(sql)[0].values()] for sql in tables[:3])
    assert (heroes, days, advancements[1]) == ([0, 0, 1, 0, None, 1], [0], 0)
    newest = game.staff(f"/v1/staff/heroes/{hero_id}/timeline?kind=xp")["entries"][0]
    assert newest["sentences"] == ["Rewound to version 1: level 1, 0 XP (-1,000,000)"]

    correct_hero(game, hero_id, "rewind", to=grown)
    assert list(map(game.sql, tables)) == before
    for to, code in (
        ("2020-01-01T00:00:00Z", "NOT_FOUND"),
        ("2999-01-01T00:00:00Z", "BAD_MESSAGE"),
    ):
        assert code_of(correct_hero, game, hero_id, "rewind", to=to) == code
