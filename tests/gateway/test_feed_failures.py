"""A feed that fails half way through a change must not leave its client blind."""

from actors.messages import UNAVAILABLE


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
