"""A player's calls to their own account."""

import secrets

from tests.support.staff import staff_get
from tests.support.wire import ADMIN_TOKEN


class Device:
    def __init__(self, site):
        self.site, self.secret, self.id, self.token = site, secrets.token_hex(), None, None

    async def call(self, path, body=None, method=None):
        """The reply, or the error's code."""
        status, reply = await self.site.call(f"/v1/{path}", body, self.token, method)
        return reply if status == 200 else reply["code"]

    async def log_in(self, how="guest", **body):
        reply = await self.call(f"auth/{how}", {"deviceId": self.secret} | body)
        if isinstance(reply, str):
            return reply
        self.id, self.token = reply["playerId"], reply["token"]
        return self

    async def new_code(self):
        return (await self.call("auth/recovery-codes", method="POST"))["code"]

    async def links(self):
        return (await self.call("account"))["links"]

    async def hello(self, site=None, **fields):
        """The connection, or the code with which it is turned away."""
        wire = await (site or self.site).open({"playerId": self.id, "token": self.token})
        await wire.send("hello", token=self.token, **fields)
        first = await wire.take(lambda message: message["type"] != "ping")
        return wire if first["type"] == "welcome" else first["code"]

    async def with_hero(self):
        wire = await self.hello()
        wire.hero_id = (await wire.ok("create_hero", name="Mina", **{"class": "mage"}))["id"]
        return wire

    async def second_device(self):
        other = Device(self.site)
        await self.call("account/links", {"deviceId": other.secret})
        return await other.log_in()


def guest(site):
    return Device(site).log_in()


async def ends_with(wire):
    """The code with which the server closes a connection."""
    assert await wire.closed() == 1008
    return wire.seen[-1]["code"]


async def by_staff(site, player_id, action, token=ADMIN_TOKEN, **fields):
    body = {"id": secrets.token_hex(), "reason": "for a test"} | fields
    return (await site.call(f"/v1/staff/players/{player_id}/{action}", body, token))[1]


async def story_of(site, player_id):
    entries = (await staff_get(site, f"players/{player_id}/history"))["entries"]
    return [said for entry in entries[::-1] for said in entry["sentences"]]
