"""Links, logouts, and a player's erasure of their own account."""

import asyncio
import json

from actors.account import ask_account
from gateway.accounts import routes
from ops.staff.routing import all_routes
from tests.support import stores
from tests.support.accounts import Device, by_staff, ends_with, guest, story_of
from tests.support.staff import Console, hire, staff_get
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN

OWN_ROUTES = [
    ("POST", "auth/recovery-codes"),
    ("POST", "auth/logout"),
    ("GET", "account"),
    ("DELETE", "account"),
    ("POST", "account/links"),
    ("DELETE", "account/links/first"),
]


async def test_a_link_is_added_once_and_never_taken_from_another(serve, either_db):
    site = await serve(db=either_db)
    mina, jun = await guest(site), await guest(site)
    tablet = await mina.second_device()
    assert tablet.id == mina.id
    account = await mina.call("account/links", {"deviceId": tablet.secret})
    assert [(link["kind"], link["current"]) for link in account["links"]] == [
        ("device", True),
        ("device", False),
    ]
    assert tablet.secret not in json.dumps(account)
    for theirs in (mina, tablet):
        assert await jun.call("account/links", {"deviceId": theirs.secret}) == "IDENTITY_TAKEN"
    assert (
        await jun.call(f"account/links/{account['links'][1]['id']}", None, "DELETE") == "NOT_FOUND"
    )
    assert await mina.call("account") == account
    for body in ({}, {"deviceId": "x" * 16, "idToken": "x"}, {"deviceId": 1}):
        assert await mina.call("account/links", body) == "BAD_MESSAGE"


async def test_a_device_that_is_linked_as_it_first_logs_in_ends_with_one_player(serve, either_db):
    site = await serve(db=either_db)
    mina, jun = await guest(site), await guest(site)
    for _ in range(5):
        device = Device(site)
        links = (one.call("account/links", {"deviceId": device.secret}) for one in (mina, jun))
        *linked, _ = await asyncio.gather(*links, device.log_in())
        winners = {reply["playerId"] for reply in linked if isinstance(reply, dict)}
        assert {reply for reply in linked if isinstance(reply, str)} == {"IDENTITY_TAKEN"}
        assert winners | {device.id} == {(await device.log_in()).id}


async def test_removing_a_link_shuts_its_device_out_and_the_last_one_stays(serve, either_db):
    site = await serve(db=either_db)
    lost = await guest(site)
    tablet, finder = await lost.second_device(), await lost.hello()
    for _ in ("sent", "resent"):
        [left] = (await tablet.call("account/links/first", method="DELETE"))["links"]
    assert (
        await ends_with(finder) == await lost.hello() == await lost.call("account") == "LOGGED_OUT"
    )
    assert (await lost.log_in()).id != tablet.id
    assert await tablet.call(f"account/links/{left['id']}", method="DELETE") == "LAST_LINK"
    assert await tablet.call("account/links/%00", method="DELETE") == "NOT_FOUND"
    assert await (await tablet.hello()).ok("list_rooms") == []


async def test_two_devices_that_remove_each_other_leave_one(site):
    phone = await guest(site)
    tablet = await phone.second_device()
    ids = [link["id"] for link in await phone.links()]
    await asyncio.gather(
        phone.call(f"account/links/{ids[1]}", method="DELETE"),
        tablet.call(f"account/links/{ids[0]}", method="DELETE"),
    )
    assert len((await staff_get(site, f"players/{phone.id}"))["player"]["links"]) == 1


async def test_a_token_that_is_revoked_while_its_request_waits_changes_nothing(site, monkeypatch):
    thief, arrived, revoked = await guest(site), [], asyncio.Event()
    await thief.second_device()

    async def late(*given):
        arrived.append(given)
        await revoked.wait()
        return await ask_account(*given)

    monkeypatch.setattr(routes, "ask_account", late)
    requests = asyncio.gather(
        thief.call("account/links", {"deviceId": "the thief's other device"}),
        thief.call("auth/recovery-codes", {}),
        thief.call("account/links/first", method="DELETE"),
        thief.call("auth/logout", {"everywhere": True}),
    )
    await until(lambda: len(arrived) == 4)
    await by_staff(site, thief.id, "relink", removeLinks=True)
    revoked.set()
    assert await requests == ["LOGGED_OUT"] * 4


async def test_a_logout_revokes_one_token_or_all_and_a_resend_no_more(serve, either_db):
    site = await serve(db=either_db)
    phone = await guest(site)
    tablet = await phone.second_device()
    online = await tablet.hello()
    for _ in ("sent", "resent"):
        assert await phone.call("auth/logout", method="POST") == {}
    assert await phone.hello() == await phone.call("account") == "LOGGED_OUT"
    assert await phone.call("auth/logout", {"everywhere": True}) == "LOGGED_OUT"
    assert await online.ok("list_rooms") == []

    await phone.log_in()
    assert await phone.call("auth/logout", {"everywhere": "yes"}) == "BAD_MESSAGE"
    await phone.call("auth/logout", {"everywhere": True})
    assert await ends_with(online) == await tablet.hello() == "LOGGED_OUT"
    await tablet.log_in()
    assert await phone.call("auth/logout", {"everywhere": True}) == {}
    assert len(await tablet.links()) == 2
    story = await story_of(site, phone.id)
    assert [said for said in story if "out" in said.split()] == [
        "Logged out",
        "Logged out everywhere",
    ]


async def test_a_token_of_the_first_release_works_until_it_is_revoked(site):
    phone, issue = await guest(site), site.server.services.tokens.issue
    old = [Device(site) for _ in range(3)]
    for lifetime_s, device in zip((100, 200, 300), old, strict=True):
        device.token = issue("player", phone.id, lifetime_s)
    await old[0].call("auth/logout", {})
    assert await old[0].hello() == "LOGGED_OUT"
    assert (await old[1].links())[0]["current"]
    await phone.call("auth/logout", {"everywhere": True})
    assert await old[2].hello() == "LOGGED_OUT"


async def test_a_player_erases_themselves(serve, either_db):
    site = await serve(db=either_db)
    phone = await guest(site)
    tablet, code, online = (
        await phone.second_device(),
        await phone.new_code(),
        await phone.with_hero(),
    )
    path, headers = (
        f"/v1/staff/players/{phone.id}/export",
        {"Authorization": f"Bearer {ADMIN_TOKEN}"},
    )
    exported = await (await site.http.get(site.url + path, headers=headers)).text()
    assert sum("link" in json.loads(line) for line in exported.splitlines()) == 2
    assert "SessionStarted" in exported
    await online.ok("create_room", heroId=online.hero_id, mode="arena")

    for _ in ("sent", "resent"):
        assert await tablet.call("account", method="DELETE") == {}
    assert (await ends_with(online), await phone.call("account")) == ("LOGGED_OUT", "UNAUTHORIZED")
    for table in ("links", "recovery_codes", "personal", "players WHERE login IS NOT NULL"):
        assert stores.rows(either_db, f"SELECT * FROM {table}") == []
    entry, _export = (await staff_get(site, "audit"))["entries"]
    assert (entry["staff"], entry["action"], entry["playerId"]) == ("(player)", "erase", phone.id)
    assert await Device(site).log_in("recover", code=code) == "UNAUTHORIZED"
    assert (await tablet.log_in()).id != phone.id
    await until(lambda: not stores.rows(either_db, "SELECT * FROM seats"))
    assert stores.findings(either_db) == []


async def test_every_route_needs_a_players_token_and_is_open_to_an_allowed_origin(serve):
    site = await serve(allowed_origins=("https://game.example",))
    stranger = Device(site)
    for method, path in OWN_ROUTES:
        for stranger.token in (None, "nonsense", ADMIN_TOKEN):
            assert await stranger.call(path, {}, method) == "UNAUTHORIZED"

    async def allowed(path, origin="https://game.example"):
        reply = await site.http.options(f"{site.url}/v1/{path}", headers={"Origin": origin})
        return [
            reply.headers.get(f"Access-Control-Allow-{it}", "") for it in ("Headers", "Methods")
        ]

    for method, path in [*OWN_ROUTES, ("POST", "auth/recover"), ("POST", "auth/oidc")]:
        headers, methods = await allowed(path)
        assert "Authorization" in headers
        assert method in methods
    assert await allowed("auth/custom") == await allowed("account", "https://other") == ["", ""]


async def test_the_login_role_logs_players_in_and_does_nothing_else(site):
    service, player = await hire(site, "login"), Device(site)
    player.token = service["token"]
    await player.log_in("custom", externalId="mina@studio")
    await player.second_device()
    assert await player.call("account/links/first", method="DELETE") == "FORBIDDEN"

    others = [route for route in all_routes() if route.path != "/v1/auth/custom"]
    headers = {"Authorization": f"Bearer {service['token']}"}
    for route in others:
        reply = await site.http.request(route.method, site.url + route.path, headers=headers)
        assert reply.status == 403, route.path
    assert (await Console(site).log_in("login", service["password"])).status == 403
