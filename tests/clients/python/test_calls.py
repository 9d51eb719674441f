import asyncio
import re
import secrets
import time
from pathlib import Path

import pytest

from gateway.limits import Limits
from sagwan_client import (
    CaughtUp,
    Client,
    Commit,
    Complaint,
    GameStateSync,
    Missed,
    PlayerAdvanced,
    Refused,
    Staff,
    Stopped,
    new_command_id,
)
from tests.support.feeds import read_through, read_through_event, unread, versions
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN


async def test_a_heros_view_follows_the_server_through_every_kind_of_change(site, connect, staff):
    client = await connect(site.url)
    hero = await client.create_hero("미나", "warrior")
    assert client.heroes == {hero.id: hero}

    async def follows(expected):
        await until(lambda: client.heroes[hero.id].version == expected.version)
        assert client.heroes[hero.id] == expected

    await follows(await staff.grant(hero.id, 14_000, "a test"))
    await follows(await client.spend_sp(hero.id, "hp", 2))
    await follows(await client.advance(hero.id, "berserker"))
    enhanced = await staff.grant(hero.id, 100_000, "a test")
    await follows(enhanced)
    assert (enhanced.name, enhanced.tier, enhanced.sp_upgrades.hp) == ("미나", 2, 2)
    assert (await client.reset_sp(hero.id)).sp == enhanced.sp + 2

    undo = {"id": "undo", "kind": "undo_advancement", "reason": "a test"}
    await site.call(f"/v1/staff/heroes/{hero.id}/corrections", undo, ADMIN_TOKEN)
    undone = await staff.hero(hero.id)
    await follows(undone)
    assert (undone.advanced_class, undone.tier) == (None, 1)


async def test_a_rooms_view_follows_the_server_without_anybody_reading_the_feed(
    site, connect, staff
):
    host, guest = await connect(site.url), await connect(site.url)
    mina, joon = await host.create_hero("Mina", "mage"), await guest.create_hero("Joon", "warrior")
    room = await host.create_room(mina.id, "arena")
    assert host.room == room
    assert [each.id for each in await guest.list_rooms("arena")] == [room.id]

    async def follows(client):
        async def agrees():
            return await client.get_room(room.id) == client.room

        await until(agrees)

    await guest.join_room(room.code, joon.id)
    await follows(host)
    await staff.grant(joon.id, 14_000, "a test")
    await guest.advance(joon.id, "berserker")
    assert (await read_through(host, PlayerAdvanced))[-1].player_id == guest.player_id
    await follows(host)

    await host.leave_room(room.id)
    assert host.room is None
    await follows(guest)
    assert guest.room.host_id == guest.player_id

    await staff.grant(mina.id, 14_000, "a quick join looks for a near level")
    assert (await host.quick_join(mina.id, "arena")).id == host.room.id == room.id
    await guest.start_match(room.id)
    await follows(host)
    await guest.close()
    await until(lambda: not host.room.players[0].connected)
    await follows(host)
    assert host.room.status == "playing"


async def test_inputs_and_skills_reach_the_match(site, connect):
    client = await connect(site.url)
    hero = await client.create_hero("Mina", "warrior")
    await client.start_match((await client.create_room(hero.id, "arena")).id)

    client.move(0.6, -0.8, seq=7)
    await read_through_event(client, "Moved", body=hero.id, seq=7)
    client.jump()
    client.parry()
    client.dodge(1, 0, seq=8)
    client.move(5, 0)
    complaint = (await read_through(client, Complaint))[-1]
    assert (complaint.code, "`x`" in complaint.message) == ("BAD_MESSAGE", True)

    async def skill_is_used():
        try:
            await client.use_skill("w", 300.5, 200)
        except Refused:  # Not in the middle of a dodge.
            return False
        return True

    await until(skill_is_used)
    rest = await read_through_event(client, "SkillUsed", source=hero.id, skill=hero.skills.w)
    assert not any(isinstance(message, Complaint) for message in rest)
    for choose in (client.pick_card, client.choose_awakening):
        with pytest.raises(Refused, match=r"NOT_OFFERED|WRONG_STATE"):
            await choose("none")


async def test_a_refusal_has_its_code_its_id_and_the_players_language(site, connect):
    client = await connect(site.url, locale="ko")
    hero = await client.create_hero("Mina", "warrior")
    with pytest.raises(Refused, match="레벨") as refusal:
        await client.advance(hero.id, "berserker", id="mine")
    assert (refusal.value.code, refusal.value.command_id) == ("LEVEL_TOO_LOW", "mine")


async def test_command_ids_begin_with_the_time_and_differ(site, connect, staff):
    client = await connect(site.url)
    before_ms = time.time_ns() // 1_000_000
    ids = [new_command_id() for _ in range(200)]
    for call in (client.reset_sp("nobody"), staff.grant("nobody", 1, "a test")):
        with pytest.raises(Refused) as refusal:
            await call
        ids.append(refusal.value.command_id)
    assert all(re.fullmatch("[0-9a-f]{24}", id) for id in ids)
    assert all(before_ms <= int(id[:11], 16) <= time.time_ns() // 1_000_000 for id in ids)
    assert len({id[11:] for id in ids}) == len(ids)


async def test_a_repeated_id_gives_the_first_reply_and_does_not_turn_the_view_back(
    site, connect, staff
):
    client = await connect(site.url)
    hero = await client.create_hero("Mina", "warrior", id="first")
    await staff.grant(hero.id, 500, "a test")
    assert await client.create_hero("Mina", "warrior", id="first") == hero
    assert client.heroes[hero.id].xp == 500
    with pytest.raises(Refused, match="COMMAND_ID_REUSED"):
        await client.create_hero("Mina", "mage", id="first")


@pytest.mark.parametrize(("name", "id"), [("x" * 70_000, None), ("Mina", "i" * 65), ("Mina", "")])
async def test_a_command_that_the_server_could_not_answer_is_refused_at_once(
    proxy, connect, name, id
):
    client = await connect(proxy.url)
    accepted = proxy.accepted
    with pytest.raises(Refused, match="BAD_MESSAGE"):
        await client.create_hero(name, "warrior", id=id)
    assert await client.list_rooms() == []
    assert proxy.accepted == accepted


async def test_a_burst_over_the_rate_limit_takes_effect_once_for_each_call(serve, connect):
    site = await serve(limits=Limits(rate=20))
    client = await connect(site.url)
    heroes = await asyncio.gather(*(client.create_hero(f"H{n}", "mage") for n in range(48)))
    assert [hero.name for hero in heroes] == [f"H{n}" for n in range(48)]
    assert len(client.heroes) == 48


async def test_a_feed_that_nobody_reads_keeps_the_newest_and_says_how_many_went(site, connect):
    client = await connect(site.url, feed_limit=3)
    heroes = [await client.create_hero("Mina", "mage") for _ in range(10)]
    missed, *kept = await unread(client)
    assert missed == Missed(2 + 7)
    assert [commit.stream for commit in kept] == [hero.stream for hero in heroes[-3:]]


async def test_a_keen_reader_misses_nothing_of_a_backlog_longer_than_its_feed(site, connect, staff):
    token = (await staff.login("mina")).token
    first = await connect(site.url, token=token)
    hero = await first.create_hero("Mina", "mage")
    await asyncio.gather(*(staff.grant(hero.id, 1, "a test") for _ in range(39)))

    client = Client(site.url, token=token, resume={hero.stream: 0}, feed_limit=8)
    reading = asyncio.create_task(read_through(client, CaughtUp))
    async with client:
        assert versions(await reading, hero.stream) == list(range(1, 41))


async def test_joining_shows_the_commit_and_then_the_state(site, connect):
    client = await connect(site.url)
    room = await client.create_room((await client.create_hero("Mina", "mage")).id, "arena")
    *before, sync = await read_through(client, GameStateSync)
    assert versions(before, room.stream) == [sync.versions[room.stream]] == [1]


async def test_staff_log_players_in_grant_once_and_see_the_past(site, connect, staff):
    login = await staff.login("account-1")
    client = await connect(site.url, token=login.token)
    assert client.player_id == login.player_id
    assert login.token not in repr(login)
    hero = await client.create_hero("Mina", "archer")
    created = (await read_through(client, Commit))[-1]
    await until(lambda: site.server.node.world.now_ms() > created.at.timestamp() * 1000 + 1)

    granted = [await staff.grant(hero.id, 700, "a gift", id="order-1") for _ in range(2)]
    assert granted == [await staff.hero(hero.id)] * 2
    assert granted[0].xp == 700
    assert await staff.hero(hero.id, at=created.at) == hero
    with pytest.raises(Refused, match="NOT_FOUND"):
        await staff.hero("no/such?hero")
    with pytest.raises(Refused, match="UNAUTHORIZED"):
        await Staff(site.url, login.token).hero(hero.id)


@pytest.mark.parametrize("form", ["http://{}/", "ws://{}/v1/ws"])
async def test_the_catalog_needs_no_connection_and_takes_either_form_of_url(site, form):
    client = Client(form.format(site.url.removeprefix("http://")), device_id=secrets.token_hex())
    assert await client.catalog() == (await site.call("/v1/catalog"))[1]


@pytest.mark.parametrize("urls", ["127.0.0.1:8700", "", []])
def test_a_bad_url_is_named_at_once(urls):
    with pytest.raises(ValueError, match="server URL"):
        Client(urls, token="unused")


@pytest.mark.parametrize(
    ("login", "code"), [({"device_id": "short"}, "BAD_MESSAGE"), ({"token": "x"}, "UNAUTHORIZED")]
)
async def test_a_refused_login_is_not_tried_again(proxy, connect, login, code):
    with pytest.raises(Stopped, match=code):
        await connect(proxy.url, **login)
    assert proxy.accepted == 1


async def test_the_example_in_the_docs_plays(site):
    page = (Path(__file__).parents[3] / "docs" / "python-client.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    printed = []
    scope = {"print": lambda *values: printed.append(values)}
    await asyncio.to_thread(exec, example.replace("http://127.0.0.1:8700", site.url), scope)
    assert "SkillUsed" in str(printed[-1])
