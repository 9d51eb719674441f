"""Logins, links, recovery and the ends of an account, as a client lives through them."""

import asyncio
import secrets

import pytest

from gateway.limits import Limits
from rules.account.access import ACCOUNT_ERASED, ERASED_BY_PLAYER
from sagwan_client import AiohttpTransport, Client, Refused, Stopped, TimedOut
from tests.support.oidc import Provider
from tests.support.waiting import until

GUEST = "POST /v1/auth/guest"
RECOVER = "POST /v1/auth/recover"


class Network(AiohttpTransport):
    """Notes what a client sends, and loses replies on request."""

    def __init__(self):
        super().__init__("ko")
        self.routes, self.frames, self.sockets = [], [], 0
        self.unsent = None
        """Frames with this text in them are lost."""
        self._losses = {}

    def lose(self, route, times=1, once=lambda: True):
        """Each reply is held back until the condition `once` holds."""
        self._losses[route] = [once] * times

    async def request(self, method, url, body, token):
        self.routes.append(route := f"{method} {url[url.index('/v1/') :]}")
        reply = await super().request(method, url, body, token)
        if self._losses.get(route):
            await until(self._losses[route].pop())
            raise ConnectionError("the reply was lost")
        return reply

    async def open(self, url):
        socket = await super().open(url)
        self.sockets += 1
        send = socket.send

        async def note(text):
            self.frames.append(text)
            if self.unsent is None or self.unsent not in text:
                await send(text)

        socket.send = note
        return socket


@pytest.fixture
def network():
    return Network()


def guest(urls, **options):
    """One that has not connected."""
    return Client(urls, **{"device_id": secrets.token_hex()} | options)


async def code_of(call, kind=Refused):
    with pytest.raises(kind) as raised:
        await call
    return raised.value.code


async def end_of(client):
    async def read():
        async with asyncio.timeout(30):
            return [message async for message in client.feed]

    return await code_of(read(), Stopped)


async def lost_player(site, connect):
    client = await connect(site.url)
    hero, code = await client.create_hero("Mina", "warrior"), await client.make_recovery_code()
    await client.close()
    return client.player_id, hero, code


async def test_links_and_codes_need_no_socket_and_survive_lost_replies(site, proxy, network):
    proxy.refusing = True
    client = guest([proxy.url, site.url], transport=network)
    network.lose("POST /v1/account/links")
    links = (await client.link(device_id=secrets.token_hex())).links
    assert sorted(link.current for link in links) == [False, True]
    network.lose("POST /v1/auth/recovery-codes")
    assert len(await client.make_recovery_code()) == 19
    assert (await client.account()).recovery_codes == 2

    other = next(link for link in links if not link.current)
    network.lose(f"DELETE /v1/account/links/{other.id}")
    (last,) = (await client.unlink(other.id)).links
    assert await code_of(client.unlink(last.id)) == "LAST_LINK"
    for link_id in ("..", "", "a/b"):
        assert await code_of(client.unlink(link_id)) == "NOT_FOUND"
    assert await code_of(client.link()) == "BAD_MESSAGE"
    with pytest.raises(Refused, match=r"[가-힣]"):
        await guest(site.url, locale="ko").unlink("first")


async def test_an_expired_token_is_renewed_once_for_all_the_calls_that_wait(site, network):
    client = guest(site.url, token="expired", transport=network)
    await asyncio.gather(client.account(), client.make_recovery_code(), client.connect())
    await client.close()
    assert network.routes.count(GUEST) == 1

    async def wrong():
        return "wrong"

    for token in ("wrong", wrong):
        assert await code_of(Client(site.url, token=token).account()) == "UNAUTHORIZED"


async def test_an_id_token_links_and_logs_in_and_is_asked_for_when_needed(serve, connect, network):
    asked = []

    async def sign_in():
        asked.append(await provider.id_token("mina"))
        return asked[-1]

    async with Provider() as provider:
        site = await serve(oidc=(provider.trusted,))
        first, id_token = guest(site.url, transport=network), await provider.id_token("mina")
        account = await first.link(id_token=id_token)
        assert {link.provider for link in account.links} == {None, provider.url}
        assert await code_of(first.link(id_token="wrong")) == "UNAUTHORIZED"
        assert network.routes.count(GUEST) == 1
        assert await code_of(guest(site.url).link(id_token=id_token)) == "IDENTITY_TAKEN"

        network.lose("POST /v1/auth/oidc")
        async with Client(site.url, token="expired", id_token=sign_in, transport=network) as again:
            await again.account()
        assert (again.player_id, len(asked)) == (account.player_id, 1)
        async with Client(site.url, id_token=id_token) as plain:
            assert plain.player_id == account.player_id
            with pytest.raises(RuntimeError, match="device_id"):
                await plain.recover("a code")
        wrong = Client(site.url, id_token="wrong")
        assert await code_of(wrong.connect(), Stopped) == "UNAUTHORIZED"


@pytest.mark.parametrize(
    ("route", "end", "keeps_player"),
    [
        ("POST /v1/auth/logout", Client.logout, True),
        ("DELETE /v1/account", Client.delete_account, False),
        ("DELETE /v1/account/links/first", lambda client: client.unlink("first"), False),
    ],
    ids=["logout", "delete_account", "unlink"],
)
async def test_a_client_stops_though_its_socket_closes_and_the_reply_is_lost(
    site, connect, network, route, end, keeps_player
):
    device_id = secrets.token_hex()
    client = await connect(site.url, device_id=device_id, transport=network)
    await client.link(device_id=secrets.token_hex())
    network.lose(route, once=lambda: not client.connected)
    _, next_call = await asyncio.gather(end(client), code_of(client.account(), Stopped))
    assert next_call == await end_of(client) == "LOGGED_OUT"
    assert await code_of(client.connect(), Stopped) == "LOGGED_OUT"
    assert (network.routes.count(route), network.routes.count(GUEST), network.sockets) == (2, 1, 1)

    again = await connect(site.url, device_id=device_id)
    assert (again.player_id == client.player_id) == keeps_player


@pytest.mark.parametrize("told", [ERASED_BY_PLAYER, ACCOUNT_ERASED], ids=["online", "offline"])
async def test_a_deletion_that_is_given_up_does_not_end_in_a_new_guest(
    site, connect, network, monkeypatch, told
):
    monkeypatch.setattr("gateway.accounts.routes.ERASED_BY_PLAYER", told)
    client = await connect(site.url, transport=network)
    network.lose("DELETE /v1/account", once=lambda: False)
    deleting = asyncio.create_task(client.delete_account())
    await until(lambda: not client.connected)
    deleting.cancel()
    assert (await end_of(client), network.routes.count(GUEST)) == (told.code, 1)


async def test_a_logout_from_everywhere_stops_the_others_connected_or_not(site, connect, network):
    same = {"device_id": secrets.token_hex(), "transport": network}
    playing = await connect(site.url, **same)
    away, idle, leaving = others = [Client(site.url, **same) for _ in range(3)]
    await asyncio.gather(*(client.account() for client in others))
    await leaving.logout(everywhere=True)
    assert await end_of(playing) == "LOGGED_OUT"
    for call in (away.connect(), idle.account(), idle.connect()):
        assert await code_of(call, Stopped) == "LOGGED_OUT"
    assert (network.routes.count(GUEST), network.sockets) == (4, 2)


async def test_a_client_that_is_too_old_stops(serve, connect, network):
    site = await serve(limits=Limits(min_client_version="1.4"))
    old = connect(site.url, client_version="1.3.9", transport=network)
    assert (await code_of(old, Stopped), network.sockets) == ("UPGRADE_REQUIRED", 1)
    await connect(site.url, client_version="1.4", platform="linux", transport=network)
    assert '"platform":"linux"' in network.frames[-1]


@pytest.mark.parametrize("lost", [0, 1])
async def test_a_connected_guest_becomes_the_recovered_player(site, connect, network, lost):
    player_id, hero, code = await lost_player(site, connect)
    client = await connect(site.url, transport=network)
    assert await code_of(client.recover("WRONG")) == "UNAUTHORIZED"
    assert client.connected
    network.unsent = "create_hero"
    left_behind = asyncio.create_task(code_of(client.create_hero("Jun", "mage")))

    network.lose(RECOVER, lost, once=lambda: not client.connected)
    await client.recover(code)
    assert (client.player_id, client.heroes) == (player_id, {hero.id: hero})
    assert await left_behind == "LOGGED_OUT"
    assert await client.get_hero(hero.id) == hero
    assert sum("create_hero" in frame for frame in network.frames) == 1


@pytest.mark.parametrize("connecting", [False, True])
async def test_a_client_recovers_before_it_is_connected(site, connect, network, connecting):
    player_id, hero, code = await lost_player(site, connect)
    client = guest(site.url, resume={"hero-another": 3}, transport=network)
    await asyncio.gather(*[client.connect()] if connecting else [], client.recover(code))
    assert client.player_id == player_id
    async with client:
        assert client.heroes == {hero.id: hero}
    assert '"resume":{}' in network.frames[-1]


async def test_after_an_unanswered_recovery_the_client_is_whoever_its_device_is(
    site, connect, network
):
    player_id, hero, code = await lost_player(site, connect)
    client = await connect(site.url, timeout_s=1, transport=network)
    network.lose(RECOVER, times=100)
    await code_of(client.recover(code), TimedOut)
    await until(lambda: client.connected)
    assert (client.player_id, client.heroes) == (player_id, {hero.id: hero})


async def test_a_guest_with_a_hero_stays_and_hears_at_once_of_too_many_codes(site, connect):
    *_, code = await lost_player(site, connect)
    client = await connect(site.url)
    hero = await client.create_hero("Jun", "mage")
    assert await code_of(client.recover(code)) == "IDENTITY_TAKEN"
    answers = [await code_of(client.recover("WRONG")) for _ in range(11)]
    assert answers == ["UNAUTHORIZED"] * 10 + ["RATE_LIMITED"]
    assert await client.get_hero(hero.id) == hero
