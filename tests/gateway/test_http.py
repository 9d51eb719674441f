import asyncio

import pytest
from aiohttp.test_utils import make_mocked_request

from gateway.http import client_address
from gateway.limits import Limits
from tests.support.wire import ADMIN_TOKEN

DEVICE = {"deviceId": "a-secret-of-this-device"}


async def test_the_same_device_is_the_same_player_even_in_a_race(serve, either_db):
    site = await serve(db=either_db)
    logins = await asyncio.gather(*(site.call("/v1/auth/guest", DEVICE) for _ in range(8)))
    assert len({(status, login["playerId"]) for status, login in logins}) == 1
    assert (await site.log_in())["playerId"] != logins[0][1]["playerId"]


@pytest.mark.parametrize("body", [{}, {"deviceId": "x" * 15}, {"deviceId": "x" * 129}])
async def test_a_bad_device_id_is_named(site, body):
    status, error = await site.call("/v1/auth/guest", body)
    assert (status, error["code"]) == (400, "BAD_MESSAGE")
    assert "deviceId" in error["message"]


async def test_only_staff_log_in_a_studios_account_and_it_is_no_guests(site):
    account = {"externalId": DEVICE["deviceId"]}
    guest = (await site.call("/v1/auth/guest", DEVICE))[1]
    for token in (None, "wrong", guest["token"]):
        assert (await site.call("/v1/auth/custom", account, token))[0] == 401
    first, second = [(await site.call("/v1/auth/custom", account, ADMIN_TOKEN))[1] for _ in "12"]
    assert first["playerId"] == second["playerId"] != guest["playerId"]


async def test_a_repeated_grant_grants_once_and_reaches_the_player(site):
    mina = await site.player()
    first, second = await asyncio.gather(*(site.grant(mina.hero_id, 50, id="g") for _ in "12"))
    assert first == second == await mina.ok("get_hero", heroId=mina.hero_id)
    assert (await mina.event("XpGained"))["amount"] == first["xp"] == 50
    other = {"id": "g", "xp": 51, "reason": "for a test"}
    status, error = await site.call(f"/v1/staff/heroes/{mina.hero_id}/grants", other, ADMIN_TOKEN)
    assert (status, error["code"]) == (409, "COMMAND_ID_REUSED")


async def test_staff_see_a_hero_as_it_was(site):
    mina = await site.player()
    born = mina.commits(f"hero-{mina.hero_id}")[0]["at"]
    path = f"/v1/staff/heroes/{mina.hero_id}"
    assert (await site.call(path))[0] == 401
    for at in (born, born.replace("Z", "+00:00")):
        assert (await site.call(f"{path}?at={at}", token=ADMIN_TOKEN))[1]["hero"]["name"] == "Mina"
    assert (await site.call(f"{path}?at=2001-01-01", token=ADMIN_TOKEN))[0] == 404
    assert (await site.call(f"{path}?at=yesterday", token=ADMIN_TOKEN))[0] == 400


async def test_every_error_is_json(site):
    assert await site.call("/nowhere") == (404, {"code": "NOT_FOUND", "message": "Not Found"})
    assert (await site.call("/v1/auth/guest"))[0] == 405
    assert (await site.call("/v1/auth/guest", {"deviceId": "x" * 70_000}))[0] == 413


async def test_a_body_that_cannot_be_unpacked_is_the_callers_fault(site):
    url, headers = f"{site.url}/v1/auth/guest", {"Content-Encoding": "gzip"}
    async with site.http.post(url, json=DEVICE, headers=headers) as reply:
        assert (reply.status, (await reply.json())["code"]) == (400, "BAD_MESSAGE")


async def test_logins_are_limited_for_each_address_that_the_proxy_reports(serve):
    site = await serve(limits=Limits(rate=1, proxies=1))

    async def status(forwarded):
        headers = {"X-Forwarded-For": forwarded}
        async with site.http.post(f"{site.url}/v1/auth/guest", json=DEVICE, headers=headers) as got:
            return got.status

    assert 429 in await asyncio.gather(*(status(f"forged-{n}, first:{n}") for n in range(20)))
    assert await status("second") == 200


@pytest.mark.parametrize(
    ("hop", "address"),
    [
        ("192.0.2.1", "192.0.2.1"),
        ("192.0.2.1:4711", "192.0.2.1"),
        ("2001:db8::1:80", "2001:db8::1:80"),
        ("[2001:db8::1]", "2001:db8::1"),
        ("[2001:db8::1]:4711", "2001:db8::1"),
    ],
)
def test_a_forwarded_address_counts_without_its_port(hop, address):
    request = make_mocked_request("GET", "/", {"X-Forwarded-For": f"forged, {hop} ,inner:80"})
    assert client_address(request, proxies=2) == address


@pytest.mark.parametrize(
    ("protocols", "secure"),
    [([], False), (["https"], True), (["HTTPS , http"], True), (["http", "https"], False)],
)
async def test_the_consoles_cookie_is_secure_if_the_browsers_own_hop_was(site, protocols, secure):
    headers = [("X-Forwarded-Proto", protocol) for protocol in protocols]
    async with site.http.get(f"{site.url}/console", headers=headers) as reply:
        assert ("Secure" in reply.headers["Set-Cookie"]) is secure


async def test_only_allowed_sites_may_call_from_a_browser(serve):
    site = await serve(allowed_origins=("https://game.example",))

    async def allowed(origin, path="/v1/auth/guest"):
        async with site.http.options(site.url + path, headers={"Origin": origin}) as reply:
            return reply.headers.get("Access-Control-Allow-Origin")

    assert await allowed("https://game.example") == "https://game.example"
    assert await allowed("https://other.example") is None
    assert await allowed("https://game.example", "/v1/auth/custom") is None


async def test_health_metrics_and_the_catalog_need_no_login(site):
    assert [(await site.call(path))[0] for path in ("/healthz", "/readyz")] == [200, 200]
    assert "버서커" in str((await site.call("/v1/catalog"))[1])
    async with site.http.get(f"{site.url}/metrics") as reply:
        assert "sagwan_commit_seconds_bucket" in await reply.text()
