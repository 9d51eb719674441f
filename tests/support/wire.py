"""A bare protocol client, which hides nothing that the server sends."""

import asyncio
import itertools
import json
import secrets
from contextlib import suppress

import aiohttp

from tests.support.waiting import PATIENCE_S

ADMIN_TOKEN = "the-admin-token-of-the-tests"

PONG_EVERY_S = 4

_ids = itertools.count(1)


class Wire:
    def __init__(self, socket, login):
        self.socket, self.token, self.id = socket, login["token"], login.get("playerId")
        self.device, self.seen = login.get("deviceId"), []
        self._unclaimed = []

    async def keep_alive(self):
        """aiohttp answers pings only while it is read, which a test may not do for a long time."""
        with suppress(ConnectionError):
            while not self.socket.closed:
                await asyncio.sleep(PONG_EVERY_S)
                await self.socket.pong()

    async def send(self, type, **fields):
        await self.socket.send_json({"type": type, **fields})

    async def receive(self):
        """The next message, or None once the connection has closed."""
        frame = await self.socket.receive(PATIENCE_S)
        if frame.type is not aiohttp.WSMsgType.TEXT:
            return None
        self.seen.append(json.loads(frame.data))
        self._unclaimed.append(self.seen[-1])
        return self.seen[-1]

    async def take(self, fits):
        """The first message that fits and was not taken before, past or future."""
        async with asyncio.timeout(PATIENCE_S):
            index = 0
            while True:
                if index == len(self._unclaimed):
                    assert await self.receive(), f"closed after {self.seen[-3:]}"
                if fits(self._unclaimed[index]):
                    return self._unclaimed.pop(index)
                index += 1

    async def message(self, type, **fields):
        return await self.take(lambda m: m["type"] == type and fields.items() <= m.items())

    async def event(self, type, **fields):
        def fits(event):
            return event["type"] == type and fields.items() <= event.items()

        commit = await self.take(lambda m: any(map(fits, m.get("events", ()))))
        return next(filter(fits, commit["events"]))

    async def reply(self, id):
        return await self.take(lambda m: m["type"] in ("ack", "error") and m["id"] == id)

    async def ask(self, type, id=None, **fields):
        id = id or f"c{next(_ids)}"
        await self.send(type, id=id, **fields)
        return await self.reply(id)

    async def ok(self, type, **fields):
        reply = await self.ask(type, **fields)
        assert reply["type"] == "ack", reply
        return reply.get("hero") or reply.get("room") or reply.get("rooms")

    async def refused(self, type, **fields):
        reply = await self.ask(type, **fields)
        assert reply["type"] == "error", reply
        return reply["code"]

    async def closed(self):
        while await self.receive():
            pass
        return self.socket.close_code

    def commits(self, stream):
        return [m for m in self.seen if m["type"] == "events" and m["stream"] == stream]


class Site:
    """One server, as its players and staff reach it."""

    def __init__(self, http, url):
        self.http, self.url = http, url

    async def call(self, path, body=None, token=None, method=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        method = method or ("GET" if body is None else "POST")
        async with self.http.request(method, self.url + path, json=body, headers=headers) as reply:
            return reply.status, await reply.json()

    async def log_in(self):
        device = {"deviceId": secrets.token_hex()}
        return (await self.call("/v1/auth/guest", device))[1] | device

    async def open(self, login, **options):
        return Wire(await self.http.ws_connect(self.url + "/v1/ws", **options), login)

    async def connect(self, again=None, **hello):
        """A new player, or with `again` the same player as that connection's."""
        same = again and {"playerId": again.id, "token": again.token, "deviceId": again.device}
        wire = await self.open(same or await self.log_in())
        await wire.send("hello", token=wire.token, **hello)
        wire.welcome = await wire.message("welcome")
        await wire.message("caught_up")
        wire.keeping_alive = asyncio.create_task(wire.keep_alive())
        wire.hero_id = again and again.hero_id
        return wire

    async def player(self, base_class="warrior", xp=0, name="Mina", **hello):
        """A new player with one hero."""
        wire = await self.connect(**hello)
        wire.hero_id = (await wire.ok("create_hero", name=name, **{"class": base_class}))["id"]
        if xp:
            await self.grant(wire.hero_id, xp)
        return wire

    async def party(self, size, mode="arena", **options):
        """A room and its players, the host first."""
        players = [await self.player(**options) for _ in range(size)]
        room = await players[0].ok("create_room", heroId=players[0].hero_id, mode=mode)
        for guest in players[1:]:
            room = await guest.ok("join_room", roomId=room["id"], heroId=guest.hero_id)
        return room, *players

    async def grant(self, hero_id, xp, id=None):
        body = {"id": id or f"g{next(_ids)}", "xp": xp, "reason": "for a test"}
        status, reply = await self.call(f"/v1/staff/heroes/{hero_id}/grants", body, ADMIN_TOKEN)
        assert status == 200, reply
        return reply["hero"]
