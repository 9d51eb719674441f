from unittest.mock import Mock

from gateway.controls import Controls
from gateway.limits import Limits
from rules.room.inputs import Press
from tests.support.waiting import until


async def test_a_move_right_behind_hello_reaches_the_room(site):
    room, host, guest = await site.party(2)
    await host.ok("start_match", roomId=room["id"])

    again = await site.open({"token": guest.token})
    await again.send("hello", token=guest.token)
    await again.send("move", x=0, y=1, seq=5)

    assert (await host.event("Moved", body=guest.hero_id, seq=5))["vy"] > 0


async def test_a_move_is_repeated_within_its_match_and_makes_no_second_event(serve, monkeypatch):
    site = await serve(limits=Limits(rate=0, repeat_s=0.02))
    room, host = await site.party(1)
    await host.send("move", x=-1, y=0)
    await host.ok("start_match", roomId=room["id"])
    directory = site.server.node.directory
    monkeypatch.setattr(directory, "tell", tell := Mock(wraps=directory.tell))

    async def moves_over_four_ticks():
        for seq in range(4):
            await host.send("jump", seq=seq)
            await host.event("Moved", seq=seq)
        told = [call.args[1] for call in tell.call_args_list]
        return [m.input.move for m in told if isinstance(m, Press) and m.input.move]

    assert await moves_over_four_ticks() == []
    await host.send("move", x=1, y=0)
    assert (await moves_over_four_ticks())[:2] == [(1, 0), (1, 0)]
    events = [e for commit in host.commits(f"room-{room['id']}") for e in commit["events"]]
    assert events.count({"type": "Steered", "body": host.hero_id, "dx": 1000}) == 1


async def test_a_repeat_that_raises_ends_its_own_connection_and_holds_up_no_other(
    serve, monkeypatch
):
    """A studio's `Inputs.press` is called there, and connections share the timer."""
    site, repeated = await serve(limits=Limits(rate=0, repeat_s=0.02)), []
    mina, jun = await site.player(), await site.player()

    def send(controls, _):
        if controls._player_id == mina.id:
            raise ValueError("a studio's bug")
        repeated.append(controls._player_id)

    monkeypatch.setattr(Controls, "_send", send)
    await until(lambda: jun.id in repeated)
    assert await mina.closed() == 1013
