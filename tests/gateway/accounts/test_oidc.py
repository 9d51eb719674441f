"""Logins by a real OpenID Connect provider."""

import asyncio

import jwt
import pytest

from gateway.accounts import oidc
from gateway.accounts.providers import Oidc
from tests.support.accounts import Device, guest
from tests.support.oidc import Provider

pytestmark = pytest.mark.filterwarnings("ignore::authlib.deprecate.AuthlibDeprecationWarning")


@pytest.fixture
async def provider(monkeypatch):
    monkeypatch.setattr(oidc, "FETCH_GAP_S", 0.05)
    async with Provider() as running:
        yield running


def log_in(site, id_token):
    return Device(site).log_in("oidc", idToken=id_token)


async def test_a_subject_is_one_player_for_each_audience_and_can_be_linked(serve, provider):
    site = await serve(oidc=(provider.trusted, Oidc(provider.url, "the-phone-app")))
    mina = await log_in(site, await provider.id_token("mina"))
    assert (await log_in(site, await provider.id_token("mina", "the-phone-app"))).id == mina.id
    [link] = await mina.links()
    assert (link["kind"], link["provider"]) == ("oidc", provider.url)

    jun, juns = await guest(site), await provider.id_token("jun")
    taken = await jun.call("account/links", {"idToken": await provider.id_token("mina")})
    assert taken == "IDENTITY_TAKEN"
    await jun.call("account/links", {"idToken": juns})
    assert (await log_in(site, juns)).id == jun.id != mina.id


async def test_a_token_that_is_not_for_this_game_or_has_expired_is_refused(serve, provider):
    site = await serve(oidc=(provider.trusted,))
    sound = await provider.id_token("mina")
    claims, key_id = jwt.decode(sound, options={"verify_signature": False}), {"kid": "x"}
    head, _, signature = sound.split(".")
    for id_token in (
        await provider.id_token("mina", audience="another-game"),
        f"{head}.{(await provider.id_token('jun')).split('.')[1]}.{signature}",
        jwt.encode(claims, None, "none"),
        jwt.encode(claims, "a secret that anybody could choose", "HS256", key_id),
        jwt.encode(claims | {"iss": f"{provider.url}/other"}, None, "none"),
        f"{head}.{sound.split('.')[1]}.!",
        "nonsense",
    ):
        assert await log_in(site, id_token) == "UNAUTHORIZED", id_token
    await provider.start(token_s=-1)
    _, error = await site.call("/v1/auth/oidc", {"idToken": await provider.id_token("mina")})
    assert (error["code"], "expired" in error["message"]) == ("UNAUTHORIZED", True)


async def test_keys_rotate_and_known_ones_outlast_an_outage(serve, provider, monkeypatch):
    site, old = await serve(oidc=(provider.trusted,)), await provider.id_token("mina")
    mina = await log_in(site, old)
    await provider.start()
    new = await provider.id_token("mina")
    crowd = await asyncio.gather(*(log_in(site, new) for _ in range(5)))
    assert {one.id for one in crowd} == {mina.id}
    assert await log_in(site, old) == "UNAUTHORIZED"

    await provider.stop()
    monkeypatch.setattr(oidc, "KEYS_S", 0)
    assert (await log_in(site, new)).id == mina.id
    assert await log_in(site, old) == "UNAVAILABLE"


async def test_a_server_starts_while_its_provider_is_down_or_silent(serve, provider, monkeypatch):
    id_token = await provider.id_token("mina")
    await provider.stop()
    site = await serve(oidc=(provider.trusted,))
    assert await log_in(site, id_token) == "UNAVAILABLE"

    monkeypatch.setattr(oidc, "FETCH_S", 0.2)
    held, port = [], int(provider.url.rpartition(":")[2])
    silent = await asyncio.start_server(lambda _, writer: held.append(writer), "127.0.0.1", port)
    assert await log_in(site, id_token) == "UNAVAILABLE"
    held.pop().close()
    silent.close()

    monkeypatch.setattr(oidc, "FETCH_S", 30)
    await provider.start()
    assert (await log_in(site, await provider.id_token("mina"))).id


@pytest.mark.parametrize(
    ("option", "value", "said"),
    [
        ("--oidc", "https://accounts.example", "ISSUER,AUDIENCE"),
        ("--oidc", "http://accounts.example,game", "must use https"),
        ("--min-client-version", "1.x", "dotted numbers"),
    ],
)
def test_a_bad_option_is_named(sagwan, db, option, value, said):
    run = sagwan("serve", "--db", db, option, value)
    assert run.status == 1
    assert said in " ".join(run.err.split())
