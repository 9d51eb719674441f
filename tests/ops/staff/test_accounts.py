import asyncio

from gateway.guesses import Guesses
from ops.staff.auth import GUESSES_FOR_A_NAME, WRONG_TOKENS_A_MINUTE
from tests.support.staff import Console, hire
from tests.support.wire import ADMIN_TOKEN


async def logged_in(console):
    return (await console.get("/console/account")).status == 200


async def test_revoking_ends_the_token_the_password_and_every_session_at_once(serve, either_db):
    site = await serve(db=either_db)
    kim, console = await hire(site, "김민아", "support"), Console(site)
    await console.log_in("김민아", kim["password"])
    assert await logged_in(console)
    assert (await site.call("/v1/staff/heroes?q=a", token=kim["token"]))[0] == 200

    assert (await site.call("/v1/staff/accounts/김민아/revoke", {}, ADMIN_TOKEN))[0] == 200
    assert not await logged_in(console)
    assert (await site.call("/v1/staff/heroes?q=a", token=kim["token"]))[0] == 401
    assert (await console.log_in("김민아", kim["password"])).status == 401
    for name in ("김민아", "Admin", "os:root", ""):
        body = {"name": name, "roles": ["admin"]}
        assert (await site.call("/v1/staff/accounts", body, ADMIN_TOKEN))[0] in (400, 409)
    _, log = await site.call("/v1/staff/audit", token=ADMIN_TOKEN)
    assert [e["action"] for e in log["entries"]] == ["revoke_account", "log_in", "add_account"]


async def test_a_session_ends_with_a_logout_a_new_password_or_a_new_admin_token(serve):
    site = await serve()
    old = (await hire(site, "support"))["password"]
    here, elsewhere, admin = Console(site), Console(site), Console(site)
    for console in (here, elsewhere):
        await console.log_in("Support", old)
    change = {"path": "/console/account/password", "new": "twelve letters"}
    assert (await here.post(**change, current="wrong")).status == 401
    await here.post(**change, current=old)
    assert not await logged_in(elsewhere)
    await here.log_in("support", "twelve letters")
    assert await logged_in(here)
    await here.post("/console/logout")
    assert not await logged_in(here)

    await admin.log_in()
    for token, stays in ((ADMIN_TOKEN, True), ("another", False)):
        await site.stop()
        site = await serve(admin_token=token)
        again = Console(site)
        again.cookies = dict(admin.cookies)
        assert await logged_in(again) == stays


async def test_a_login_needs_its_own_form_and_gets_a_new_cookie(site):
    console = Console(site)
    await console.get("/console")
    planted, form = dict(console.cookies), {"path": "/console/login", "password": ADMIN_TOKEN}
    assert (await console.post(**form, csrf="")).status == 403
    assert (await console.post(**form, headers={"Sec-Fetch-Site": "same-site"})).status == 403
    reply = await console.post(**form)
    assert "HttpOnly" in reply.headers["Set-Cookie"]
    assert console.cookies != planted
    for wanted, goes in (("/console/audit", "/console/audit"), ("//elsewhere", "/console/heroes")):
        assert (await console.get(f"/console?next={wanted}")).headers["Location"] == goes


async def test_guesses_that_are_sent_together_are_cut_off_all_the_same(site):
    password, console = (await hire(site, "support"))["password"], Console(site)
    await console.get("/console")
    guesses = (
        console.post("/console/login", name="support", password=n) for n in "abcdefghijklmno"
    )
    statuses = [reply.status for reply in await asyncio.gather(*guesses)]
    assert (statuses.count(401), statuses.count(429)) == (GUESSES_FOR_A_NAME, 5)
    assert (await console.log_in("support", password)).status == 429
    assert (await console.log_in()).status == 303


async def test_tokens_cannot_be_guessed_without_limit(site):
    for guess in range(WRONG_TOKENS_A_MINUTE):
        assert (await site.call("/v1/staff/audit", token=f"guess {guess}"))[0] == 401
    assert (await site.call("/v1/staff/audit", token=ADMIN_TOKEN))[0] == 429


def test_guessing_is_allowed_again_when_the_window_closes():
    now = 0
    guesses = Guesses(1, 60, lambda: now)
    guesses.count("kim")
    now = 59_999
    assert (guesses.spent("kim"), guesses.spent("lee")) == (True, False)
    now = 60_000
    assert not guesses.spent("kim")


def test_a_guess_at_a_wrong_time_keeps_no_later_lockout_from_ending():
    now = [86_400_000]
    guesses = Guesses(1, 60, lambda: now[0])
    for name, then in (("kim", 0), ("lee", 60_000)):
        guesses.count(name)
        now[0] = then
    assert not guesses.spent("lee")
