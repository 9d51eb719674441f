"""A feed that fails half way through a change must not leave its client blind."""

import asyncio

from actors.hero import read_hero
from actors.runtime.messages import UNAVAILABLE
from gateway.game.hero_feed import HeroFeed
from rules.room.commands import Join, Leave


async def test_a_player_whose_room_could_not_be_read_on_joining_is_made_to_resume(
    site, monkeypatch
):
    async def unavailable_once(_room_id):
        monkeypatch.undo()
        return UNAVAILABLE

    room, _ = await site.party(1)
    guest = await site.player()
    monkeypatch.setattr(site.server.node.directory, "room", unavailable_once)
    join = {"id": "join", "roomId": room["id"], "heroId": guest.hero_id}
    assert await guest.refused("join_room", **join) == "UNAVAILABLE"
    assert (await guest.message("error", id=None))["retryable"]

    again = await site.connect(guest)
    assert (await again.message("game_state_sync"))["room"]["id"] == room["id"]
    assert len((await again.ok("join_room", **join))["players"]) == 2


async def test_a_player_who_left_and_came_back_while_the_feed_lagged_is_shown_the_room(
    site, monkeypatch
):
    room, host, guest = await site.party(2)
    await guest.message("game_state_sync")
    await guest.event("Seated")
    stream, node = f"room-{room['id']}", site.server.node
    publish = node.world.feed.publish
    with monkeypatch.context() as patch:
        patch.setattr(node.world.feed, "publish", lambda s, *news: s == stream or publish(s, *news))
        await node.directory.send(stream, Leave(guest.id))
        character = (await read_hero(node.directory, guest.hero_id)).character
        await node.directory.send(stream, Join(guest.id, character))
        await guest.event("Seated")

    await host.ok("start_match", roomId=room["id"])
    async with asyncio.timeout(20):  # Sooner than the regular sync.
        assert (await guest.message("game_state_sync"))["room"]["status"] == "playing"


async def test_a_player_whose_new_hero_could_not_be_caught_up_is_made_to_resume(site, monkeypatch):
    monkeypatch.setattr(HeroFeed, "look", lambda *_: asyncio.sleep(0, UNAVAILABLE))
    player = await site.player()
    assert (await player.message("error", id=None))["retryable"]
