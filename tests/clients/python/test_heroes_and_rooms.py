"""Renamed and deleted heroes, private rooms, kicks and quick seats, as a client mirrors them."""

import asyncio

import pytest

from sagwan_client import Complaint, HeroInfo, Refused
from tests.support.staff import correct
from tests.support.waiting import until


async def player(connect, url):
    client = await connect(url)
    return client, await client.create_hero("Mina", "warrior")


async def next_of(client, kind, fits=lambda _: True):
    async with asyncio.timeout(30):
        return await anext(one async for one in client.feed if type(one) is kind and fits(one))


async def with_ack_lost(proxy, call):
    proxy.drop_replies()
    waiting = asyncio.create_task(call)
    await until(lambda: b'"type":"ack"' in proxy.lost_replies)
    proxy.cut()
    return await waiting


async def test_a_new_name_reaches_the_owner_and_the_room(site, proxy, connect):
    (client, hero), (mate, other) = (
        await player(connect, proxy.url),
        await player(connect, site.url),
    )
    room = await client.create_room(hero.id, "arena")
    await mate.join_room(room.id, other.id)

    def names():
        seats = [each.room.players[0] for each in (client, mate)]
        return {client.heroes[hero.id].name, *(seat.character.name for seat in seats)}

    assert (await client.rename_hero(hero.id, "Jun")).name == "Jun"
    await until(lambda: names() == {"Jun"})
    assert (await with_ack_lost(proxy, client.rename_hero(hero.id, "ㅋㅋㅋ"))).name == "ㅋㅋㅋ"
    await until(lambda: names() == {"ㅋㅋㅋ"})


@pytest.mark.parametrize("lost", [False, True])
async def test_a_deleted_hero_stays_away_until_it_is_restored(site, proxy, connect, staff, lost):
    client, hero = await player(connect, proxy.url)
    await client.rename_hero(hero.id, "Jun", id="earlier")
    deleting = client.delete_hero(hero.id)
    assert (await (with_ack_lost(proxy, deleting) if lost else deleting)).id == hero.id
    assert client.heroes == {}
    if not lost:
        await next_of(client, HeroInfo, lambda info: info.deleted)
    await client.rename_hero(hero.id, "Jun", id="earlier")
    assert client.heroes == {}

    await correct(site, hero.id, kind="restore_hero")
    await until(lambda: client.heroes)
    granted = await staff.grant(hero.id, 5, "for a test")
    await until(lambda: client.heroes == {hero.id: granted})


async def test_a_private_room_opens_by_its_code_and_a_kicked_player_is_told(site, proxy, connect):
    (host, hero), (guest, other) = await player(connect, proxy.url), await player(connect, site.url)
    room = await host.create_room(hero.id, "arena", private=True)
    with pytest.raises(Refused, match="NOT_FOUND"):
        await guest.join_room(room.id, other.id)
    await guest.join_room(room.code, other.id)
    await until(lambda: len(host.room.players) == 2)
    assert (host.room.private, guest.room.private) == (True, True)

    after = await with_ack_lost(proxy, host.kick(room.id, guest.player_id))
    assert len(after.players) == len(host.room.players) == 1
    assert ((await next_of(guest, Complaint)).code, guest.room) == ("KICKED", None)
    with pytest.raises(Refused, match="KICKED"):
        await guest.join_room(room.code, other.id)


async def test_a_seat_is_quick_until_the_match_starts(site, connect):
    (host, hero), (guest, other) = await player(connect, site.url), await player(connect, site.url)
    room = await host.create_room(hero.id, "arena")
    await guest.quick_join(other.id, "arena")
    await until(lambda: [seat.quick for seat in host.room.players] == [False, True])
    started = await host.start_match(room.id)
    assert [seat.quick for seat in host.room.players] == [False, False]
    assert [set(seat.raw) for seat in host.room.players] == [set(s.raw) for s in started.players]
