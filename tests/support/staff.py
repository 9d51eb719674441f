"""Staff, as tests need them."""

import re
import secrets
from urllib.parse import urlencode

import aiohttp

from tests.support.wire import ADMIN_TOKEN

HOSTILE = "=1+1\"><img src=x>{{7*7}}[b]%_';DROP TABLE commits--"
"""A formula, markup of three kinds, wildcards and SQL."""


async def hire(site, name, *roles):
    """A new account, with its `password` and `token`."""
    body = {"name": name, "roles": roles or [name]}
    status, account = await site.call("/v1/staff/accounts", body, ADMIN_TOKEN)
    assert status == 200, account
    return account


class Console:
    """The console without a browser: cookies are kept, and redirects are not followed."""

    def __init__(self, site):
        self._site, self.cookies, self.csrf = site, {}, ""

    async def get(self, path, **options):
        return await self.request("GET", path, **options)

    async def post(self, path, headers=None, **form):
        return await self.request("POST", path, data={"csrf": self.csrf} | form, headers=headers)

    async def request(self, method, path, **options):
        async with (
            aiohttp.ClientSession(cookies=self.cookies) as http,
            http.request(method, self._site.url + path, allow_redirects=False, **options) as reply,
        ):
            reply.html = (await reply.read()).decode(errors="replace")
        self.cookies |= {name: cookie.value for name, cookie in reply.cookies.items()}
        if found := re.search(r'name="csrf" value="(\w+)"', reply.html):
            self.csrf = found[1]
        return reply

    async def log_in(self, name="", password=ADMIN_TOKEN):
        await self.get("/console")
        reply = await self.post("/console/login", name=name, password=password)
        await self.get("/console/account")
        return reply


async def staff_get(site, path, **query):
    status, reply = await site.call(f"/v1/staff/{path}?{urlencode(query)}", token=ADMIN_TOKEN)
    assert status == 200, reply
    return reply


async def correct(site, hero_id, **fields):
    """The reply, or the error."""
    body = {"id": secrets.token_hex(), "reason": "for a test"} | fields
    return (await site.call(f"/v1/staff/heroes/{hero_id}/corrections", body, ADMIN_TOKEN))[1]


async def staff_post(site, path, **body):
    body = {"id": secrets.token_hex(), "reason": "for a test"} | body
    status, reply = await site.call(f"/v1/staff/{path}", body, ADMIN_TOKEN)
    assert status == 200, reply
    return reply
