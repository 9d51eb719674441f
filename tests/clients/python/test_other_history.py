"""The client and the bots, when the store has gone back."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from actors.runtime.containment import tell_player
from ops.content import builtin
from ops.game.bots.minds import make_mind
from ops.game.bots.pilot import Pilot
from persistence.backup.files import back_up
from persistence.backup.restore import restore
from sagwan_client import CaughtUp, Commit, GameStateSync, Room, Welcome
from sagwan_client.messages import encode
from sagwan_client.mirror import Mirror
from sagwan_client.session import MAX_FRAME_BYTES
from tests.support.feeds import read_through, read_through_event, unread, versions
from tests.support.rewind import Standby
from tests.support.waiting import PATIENCE_S, until

NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)
ROOM = Room(
    id="r",
    code="R",
    mode="boss",
    status="playing",
    host_id="p",
    players=(),
    match_id="r-1",
    t=50,
    version=9,
)


async def test_after_a_restore_and_play_elsewhere_a_hero_starts_afresh(
    serve, site, db, connect, proxy, staff, tmp_path
):
    client = await connect(proxy.url, device_id="a-device-of-sixteen")
    hero = await client.create_hero("Mina", "warrior")
    await staff.grant(hero.id, 5_000, "a test")
    await client.spend_sp(hero.id, "hp")
    await asyncio.to_thread(back_up, db, tmp_path / "backup")
    await client.spend_sp(hero.id, "hp")
    await client.spend_sp(hero.id, "hp")
    await client.create_hero("Lost", "mage")
    await site.stop()
    await unread(client)

    await asyncio.to_thread(restore, tmp_path / "backup", restored := str(tmp_path / "restored.db"))
    site = await serve(db=restored)
    elsewhere = await connect(site.url, device_id="a-device-of-sixteen")
    for _ in range(3):
        latest = await elsewhere.spend_sp(hero.id, "attack")
    await elsewhere.close()
    proxy.target_url = site.url

    messages = await read_through(client, CaughtUp)
    assert [m.versions for m in messages if isinstance(m, Welcome)] == [{hero.stream: 6}]
    assert (versions(messages, hero.stream), client.heroes) == ([], {hero.id: latest})
    await client.close()


@pytest.mark.parametrize("lost", ["room", "match"])
async def test_a_bot_gives_up_a_match_that_the_store_has_lost(site, db, connect, lost):
    client = await connect(site.url)
    hero = await client.create_hero("Mina", "warrior")
    standby = Standby(site, db)
    room = await client.create_room(hero.id, "boss")
    if lost == "match":
        await read_through_event(client, "Seated")
        standby = Standby(site, db)
    match_id = (await client.start_match(room.id)).match_id
    pilot = Pilot(client, make_mind("skilled", "boss", hero.id, 1, builtin()))
    playing = asyncio.create_task(pilot.play(match_id))
    await until(lambda: pilot.sight.boss)

    await standby.promote()
    tell_player(site.server.node.world, client.player_id)

    assert (await asyncio.wait_for(playing, PATIENCE_S)).outcome == "abandoned"
    assert (pilot.sight.match, pilot.sight.boss) == (None, None)
    assert (client.room and client.room.status) == {"room": None, "match": "lobby"}[lost]


async def test_a_new_client_can_go_on_from_a_commit_and_its_time(site, connect, staff):
    first = await connect(site.url, device_id="a-device-of-sixteen")
    hero = await first.create_hero("Mina", "warrior")
    at = (await read_through(first, Commit))[-1].at
    await staff.grant(hero.id, 1, "a test")
    for time, expected in ((at, [2]), (NOON, [])):
        start = {"resume": {hero.stream: 1}, "resume_at": {hero.stream: time}}
        client = await connect(site.url, device_id="a-device-of-sixteen", **start)
        assert versions(await unread(client), hero.stream) == expected


@pytest.mark.parametrize("stream", ["room-r", "boss-r-1"])
def test_a_room_is_not_resumed_between_a_welcome_to_another_history_and_its_state(stream):
    held, times = {"room-r": 9, "boss-r-1": 2}, {"room-r": NOON, "boss-r-1": NOON}
    mirror = Mirror(held, times)
    mirror.learn(Welcome("p", (), ROOM, held, versions_at=times))
    assert mirror.resume() == held
    mirror.learn(Welcome("p", (), ROOM, held, versions_at=times | {stream: NOON + timedelta(1)}))
    assert mirror.resume() == {}


def test_a_server_that_gives_no_times_is_resumed_as_before():
    mirror = Mirror({"room-r": 9, "hero-h": 4}, {"room-r": NOON, "hero-h": NOON})
    mirror.learn(Welcome("p", (), ROOM, {"room-r": 9, "hero-h": 3}))
    assert (mirror.resume(), mirror.resume_at()) == ({"room-r": 9, "hero-h": 3}, {"room-r": NOON})
    mirror.learn(GameStateSync(ROOM, None, {}, {"room-r": 12}))
    assert (mirror.resume(), mirror.resume_at()) == ({"room-r": 12, "hero-h": 3}, {})


@pytest.mark.parametrize("name", ["hero-{:010}", "hero-{:용>64}"])
def test_a_thousand_heroes_fit_in_a_hello_with_the_room_and_the_newest_kept(name):
    times = {name.format(n): NOON + timedelta(seconds=n + 0.5) for n in range(1000)}
    mirror = Mirror(dict.fromkeys([*times, "room-r"], 1234), times)
    hello = encode({"resume": mirror.resume(), "resumeAt": mirror.resume_at()})
    assert MAX_FRAME_BYTES * 0.8 < len(hello.encode()) < MAX_FRAME_BYTES - 2048
    assert {"room-r", name.format(999)} <= set(mirror.resume())
