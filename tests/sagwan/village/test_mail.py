"""Mail, and support's other corrections."""

from datetime import UTC, datetime

import pytest

from events.times import to_iso
from sagwan.game import GiveXp, app, hero, village
from sagwan.game.village.mail import MAX_MAIL, ClaimMail, MailSent, SendMail
from sagwan.game.village.state import Mail
from sagwan.testing import given
from tests.support.matches import CONTENT
from tests.support.village import code_of, correct, new_hero, village_of

SENT = datetime(2026, 1, 1, tzinfo=UTC)
HOSTILE = "<b>{gold}</b> '); DROP TABLE personal; --\n=1+1 personal:hero-x:1:name"


def test_an_online_player_gets_mail_at_once_and_it_pays_once(game):
    mina = game.player("mina")
    correct(game, mina, "send_mail", text=HOSTILE, gold=70)
    [mail] = mina.views[village.stream(mina.id)]["mail"]
    assert (mail["text"], mail["gold"], mail["expiresAt"]) == (HOSTILE, 70, None)
    replies = game.race(*[(mina, ClaimMail(mail["id"]))] * 2)
    assert replies[0]["village"] == {"gold": 70, "traits": {}, "mail": []}
    assert replies[1].code == "NOT_FOUND"
    assert code_of(game.player("jun").send, ClaimMail(mail["id"])) == "NOT_FOUND"


def test_xp_goes_to_the_hero_of_the_players_choice_and_to_nobody_elses(game):
    mina, jun = game.player("mina"), game.player("jun")
    first, second, juns = new_hero(mina), new_hero(mina), new_hero(jun)
    correct(game, mina, "send_mail", text="For you", xp=500, gold=5)
    assert code_of(mina.send, ClaimMail("1")) == "HERO_NEEDED"
    assert code_of(mina.send, ClaimMail("1", juns)) == "FORBIDDEN"
    assert code_of(mina.send, ClaimMail("1", "nobody")) == "NOT_FOUND"
    ack = mina.send(ClaimMail("1", second))
    assert (ack["hero"]["xp"], ack["village"]["gold"]) == (500, 5)
    xp = {id: state.character.xp for id, state in game.history.states(hero).items()}
    assert xp == {first: 0, second: 500, juns: 0}


def test_xp_for_a_hero_that_was_deleted_meanwhile_can_be_claimed_again():
    mine = given(app, village, MailSent(Mail("1", None, 5, 500, SENT, None)))
    mine.when(ClaimMail("1", "gone")).when_bounced(hero.send("gone", GiveXp(500, "staff")), "X")
    assert mine.state.gold == 5
    assert [(mail.gold, mail.xp) for mail in mine.state.mail] == [(0, 500)]


def test_mail_expires_also_while_the_server_is_down(game):
    mina = game.player("mina")
    for text, days in ("soon", 1), ("later", 3):
        correct(game, mina, "send_mail", text=text, expiresAt=to_iso(game.now + days * 86_400_000))
    game.restart()
    game.skip(2 * 86_400)
    assert [mail["text"] for mail in mina.views[village.stream(mina.id)]["mail"]] == ["later"]
    assert code_of(mina.send, ClaimMail("1")) == "NOT_FOUND"


def test_the_instant_of_expiry_is_too_late_and_a_time_with_no_offset_is_utc():
    end = datetime(2030, 1, 1)
    ms = int(end.replace(tzinfo=UTC).timestamp() * 1000)
    mine = given(app, village).when(SendMail("text", gold=1, expires_at=end))
    mine.when(ClaimMail("1"), now=ms).then_refused("NOT_FOUND")
    mine.when(SendMail("text", expires_at=end)).then_refused("BAD_MESSAGE")
    assert mine.when(ClaimMail("1"), now=ms - 1).state.gold == 1


def test_a_mailbox_has_a_limit():
    mine = given(
        app, village, *(MailSent(Mail(str(n), None, 0, 0, SENT, None)) for n in range(MAX_MAIL))
    )
    mine.when(SendMail("one more")).then_refused("MAILBOX_FULL")


def test_its_text_is_in_no_event_and_is_erased_with_the_player(game):
    mina = game.player("mina")
    correct(game, mina, "send_mail", text="Dear Mina")
    assert "Dear Mina" not in repr(game.history.commits) + repr(game.staff("/v1/staff/audit"))
    stream = village.stream(mina.id)
    game.erase(mina)
    state = game.staff(f"/v1/staff/streams/{stream}")["state"]
    assert [mail["text"] for mail in state["mail"]] == [None]
    again = {"id": "late", "kind": "send_mail", "text": "Dear Mina", "reason": "a test"}
    assert code_of(game.staff, f"/v1/staff/streams/{stream}/corrections", again) == "WRONG_STATE"


def test_a_preview_shows_the_change_and_writes_nothing(game):
    mina = game.player("mina")
    path = f"/v1/staff/players/{mina.id}"
    preview = game.staff(f"{path}/previews", {"kind": "grant_gold", "gold": 1500})
    assert preview["sentences"] == ["Was granted 1,500 gold"]
    assert [(one["field"], one["after"]) for one in preview["differences"]] == [("gold", 1500)]
    assert village_of(mina)["gold"] == 0
    for _ in range(2):
        correct(game, mina, "grant_gold", gold=1500, id="the same")
    assert village_of(mina)["gold"] == 1500


@pytest.mark.parametrize(
    ("kind", "fields", "code"),
    [
        ("take_back_gold", {"gold": 11}, "NOT_ENOUGH_GOLD"),
        ("take_back_gold", {"gold": -1}, "BAD_MESSAGE"),
        ("grant_gold", {"gold": 0}, "BAD_MESSAGE"),
        ("grant_gold", {"gold": 10**9 + 1}, "BAD_MESSAGE"),
        ("send_mail", {"text": " \n"}, "BAD_MESSAGE"),
        ("send_mail", {"text": "a\0b"}, "BAD_MESSAGE"),
        ("send_mail", {"text": "x" * 2001}, "BAD_MESSAGE"),
        ("send_mail", {"text": "x", "expiresAt": "9999-12-31T23:59:59-23:00"}, "BAD_MESSAGE"),
        ("withdraw_mail", {"mailId": "9"}, "NOT_FOUND"),
    ],
)
def test_a_bad_correction_changes_nothing(game, kind, fields, code):
    mina = game.player("mina")
    correct(game, mina, "grant_gold", gold=10)
    assert code_of(correct, game, mina, kind, **fields) == code
    assert village_of(mina) == {"gold": 10, "traits": {}, "mail": []}


def test_support_reads_all_of_it_in_the_history_and_analysts_in_the_ledger(game):
    mina = game.player("mina")
    price = CONTENT.traits["peach_sword"].prices[0]
    correct(game, mina, "grant_gold", gold=1000)
    mina.send("buy_trait", trait="peach_sword")
    correct(game, mina, "refund_traits")
    correct(game, mina, "take_back_gold", gold=400)
    correct(game, mina, "send_mail", text="Sorry", gold=7)
    correct(game, mina, "send_mail", text="Oops", gold=10**6)
    correct(game, mina, "withdraw_mail", mailId="6")
    mina.send(ClaimMail("5"))

    entries = game.staff(f"/v1/staff/players/{mina.id}/history")["entries"]
    assert [e["sentences"][0] for e in reversed(entries) if e["stream"].startswith("village")] == [
        "Was granted 1,000 gold",
        f"Bought rank 1 of Peachwood Sword for {price} gold",
        f"Gave up all traits, and got {price} gold back",
        "Had 400 gold taken back",
        "Got mail 5 with 7 gold and 0 XP (expiry: –): Sorry",
        "Got mail 6 with 1,000,000 gold and 0 XP (expiry: –): Oops",
        "Mail 6 was withdrawn",
        "Claimed mail 5: 7 gold",
    ]
    ledger = game.sql("SELECT reason, amount, balance FROM gold_ledger ORDER BY version")
    assert [tuple(row.values()) for row in ledger] == [
        ("grant", 1000, 1000),
        ("trait", -price, 1000 - price),
        ("refund", price, 1000),
        ("take_back", -400, 600),
        ("mail", 7, 607),
    ]
    assert village_of(mina)["gold"] == 607
