"""Recovery codes, a player's own and support's."""

import asyncio
import re

from rules.account import decisions
from sagwan import App
from tests.sagwan import shop
from tests.support import stores
from tests.support.accounts import Device, by_staff, ends_with, guest, story_of
from tests.support.staff import hire, staff_get


async def test_a_code_makes_one_device_the_same_player(serve, either_db):
    site = await serve(db=either_db)
    phone = await guest(site)
    code = await phone.new_code()
    assert re.fullmatch(r"([2-9A-HJKMNP-Z]{4}-){3}[2-9A-HJKMNP-Z]{4}", code)
    assert code.replace("-", "") not in str(stores.rows(either_db, "SELECT * FROM recovery_codes"))

    rivals = [Device(site) for _ in range(4)]
    typed = f" {code.lower().replace('-', ' ')}\n"
    outcomes = await asyncio.gather(*(one.log_in("recover", code=typed) for one in rivals))
    [tablet] = [one for one in outcomes if one != "UNAUTHORIZED"]
    assert tablet.id == (await tablet.log_in("recover", code=code)).id == phone.id
    assert (await tablet.log_in()).id == phone.id
    account = await tablet.call("account")
    assert [link["current"] for link in account["links"]] == [False, True]
    assert account["recoveryCodes"] == 0


async def test_an_empty_guests_device_moves_and_one_with_a_hero_is_a_conflict(serve, either_db):
    site = await serve(db=either_db)
    phone, busy, empty = [await guest(site) for _ in range(3)]
    code, first_id = await phone.new_code(), empty.id
    await busy.with_hero()
    assert await busy.log_in("recover", code=code) == "IDENTITY_TAKEN"
    assert len(await busy.links()) == 1

    as_guest = await empty.hello()
    assert (await empty.log_in("recover", code=code)).id == phone.id
    assert await ends_with(as_guest) == "LOGGED_OUT"
    assert (await empty.log_in()).id == phone.id
    assert "went to another player" in " ".join(await story_of(site, first_id))
    assert stores.findings(either_db) == []


async def test_in_an_app_without_heroes_any_stream_is_worth_keeping(serve):
    wallet = shop.Feature("wallet", state=shop.Wallet, owner="player")
    wallet.events(shop.GoldChanged)
    wallet.command(shop.Earn)(lambda *_: [shop.GoldChanged(1)])
    site = await serve(app=App(wallet))
    phone, rich, empty = [await guest(site) for _ in range(3)]
    await (await rich.hello()).ok("earn", gold=1)
    code = await phone.new_code()
    assert await rich.log_in("recover", code=code) == "IDENTITY_TAKEN"
    assert (await empty.log_in("recover", code=code)).id == phone.id


async def test_guessing_is_limited_and_bad_input_is_named(site):
    code, thief = await (await guest(site)).new_code(), Device(site)
    assert all(
        one is thief
        for one in await asyncio.gather(*[thief.log_in("recover", code=code) for _ in range(15)])
    )
    assert await thief.log_in("recover") == "BAD_MESSAGE"
    assert await thief.log_in("recover", code=code, deviceId="short") == "BAD_MESSAGE"
    guesses = await asyncio.gather(*(thief.log_in("recover", code=f"\0{n}") for n in range(15)))
    assert sorted(guesses) == ["RATE_LIMITED"] * 5 + ["UNAUTHORIZED"] * 10
    assert await thief.log_in("recover", code=code) == "RATE_LIMITED"


async def test_a_lost_device_cannot_come_back_by_a_code_that_it_used_or_made(site):
    phone, lost = await guest(site), Device(site)
    used = await phone.new_code()
    made = await (await lost.log_in("recover", code=used)).new_code()
    kept = await phone.new_code()
    await phone.call(f"account/links/{(await phone.links())[1]['id']}", method="DELETE")
    for code in (used, made):
        assert await lost.log_in("recover", code=code) == "UNAUTHORIZED"
    assert (await Device(site).log_in("recover", code=kept)).id == phone.id


async def test_codes_and_links_are_bounded_and_a_full_list_locks_nobody_out(site, monkeypatch):
    monkeypatch.setattr(decisions, "MAX_CODES", 2)
    monkeypatch.setattr(decisions, "MAX_LINKS", 2)
    phone = await guest(site)
    tablet = await phone.second_device()
    assert await phone.call("account/links", {"deviceId": "x" * 16}) == "TOO_MANY_LINKS"
    for _ in range(3):
        code = await tablet.new_code()
    assert (await phone.call("account"))["recoveryCodes"] == 2
    laptop = await Device(site).log_in("recover", code=code)
    assert len(await laptop.links()) == 2
    assert await phone.call("account") == "LOGGED_OUT"


async def test_support_lets_back_in_a_player_who_has_lost_everything(site):
    stolen, kim = await guest(site), await hire(site, "support")
    thiefs_code, thief = await stolen.new_code(), await stolen.hello()
    asked = {"id": "once", "ticket": "T-1", "removeLinks": True, "token": kim["token"]}
    made = await by_staff(site, stolen.id, "relink", **asked)
    assert await ends_with(thief) == "LOGGED_OUT"
    assert await Device(site).log_in("recover", code=thiefs_code) == "UNAUTHORIZED"

    owner = await Device(site).log_in("recover", **made)
    assert owner.id == stolen.id
    assert await by_staff(site, stolen.id, "relink", **asked) == made
    assert len(await owner.links()) == 1
    [entry] = (await staff_get(site, "audit", player=owner.id))["entries"]
    assert (entry["staff"], entry["action"], entry["reason"]) == ("support", "relink", "for a test")
    assert made["code"] not in str(entry)

    analyst = (await hire(site, "analyst"))["token"]
    assert (await by_staff(site, owner.id, "relink", token=analyst))["code"] == "FORBIDDEN"
    assert (await by_staff(site, owner.id, "relink", token=owner.token))["code"] == "UNAUTHORIZED"
    assert (await by_staff(site, owner.id, "relink", reason=" "))["code"] == "BAD_MESSAGE"
    assert (await by_staff(site, "nobody", "relink"))["code"] == "NOT_FOUND"


async def test_supports_code_runs_out(site):
    world = site.server.node.world
    made, clock = await by_staff(site, (await guest(site)).id, "relink"), world.now_ms
    object.__setattr__(world, "now_ms", lambda: clock() + decisions.SUPPORT_CODE_MS)
    assert await Device(site).log_in("recover", **made) == "UNAUTHORIZED"
