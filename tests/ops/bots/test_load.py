import asyncio

from gateway import inbound
from gateway.handlers import Handlers
from ops.game.bots.load import Load
from rules.refusal import refusal
from tests.support.waiting import until


async def test_a_party_that_a_full_server_turns_away_waits_and_asks_again(site, monkeypatch):
    reply_to, refuses = Handlers.reply_to, [inbound.CreateRoom, inbound.StartMatch]

    async def full_at_first(handlers, command):
        if not (refuses and isinstance(command, refuses[0])):
            return await reply_to(handlers, command)
        del refuses[0]
        return refusal("SERVER_FULL", "Full.", "가득 찼습니다.")

    monkeypatch.setattr(Handlers, "reply_to", full_at_first)
    monkeypatch.setattr("ops.game.bots.load.WAIT_FOR_ROOM_S", 0.01)
    load = Load([site.url], "arena", 1, None)
    running = asyncio.create_task(load.run(players=2))
    await until(lambda: load.tally.playing or running.done())
    assert (load.tally.playing, load.tally.turned_away, load.tally.failures) == (2, 2, {})
    running.cancel()
    await asyncio.wait([running])
