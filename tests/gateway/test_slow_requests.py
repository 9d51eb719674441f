"""A connection that never finishes its request does not hold a socket for ever."""

import asyncio
from contextlib import closing, suppress

import pytest
from structlog.testing import capture_logs
from yarl import URL

from gateway.limits import Limits
from tests.support.waiting import PATIENCE_S

HASTY = Limits(rate=0, request_s=0.5)
WHOLE = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"
HALF_THE_HEADERS = b"GET /healthz HTTP/1.1\r\nHost: a\r\nX-Slow: "
HALF_A_BODY = (
    b"POST %s HTTP/1.1\r\nHost: a\r\nContent-Type: application/x-www-form-urlencoded\r\n"
    b"Content-Length: 60000\r\n\r\nname="
)
UNFINISHED = [
    b"",
    HALF_THE_HEADERS,
    *(HALF_A_BODY % path for path in (b"/v1/auth/guest", b"/console/login", b"/nowhere")),
    b"POST /v1/auth/guest HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\nffff\r\n",
]


async def send_until_closed(site, first, unfinished, drip):
    reader, writer = await asyncio.open_connection("127.0.0.1", URL(site.url).port)
    with closing(writer), suppress(ConnectionError):
        if first:
            writer.write(first)
            assert b"200" in await reader.readline()
        writer.write(unfinished)
        while not reader.at_eof():
            with suppress(TimeoutError):
                await asyncio.wait_for(reader.read(), 0.05)
            writer.write(drip if unfinished else b"")


@pytest.mark.parametrize("drip", [b"", b"x"])
async def test_an_unfinished_request_is_closed_and_is_no_error_of_the_servers(serve, caplog, drip):
    site = await serve(limits=HASTY)
    with capture_logs() as logs:
        async with asyncio.timeout(PATIENCE_S), asyncio.TaskGroup() as group:
            for first in (b"", WHOLE):
                for unfinished in UNFINISHED:
                    group.create_task(send_until_closed(site, first, unfinished, drip))
        await site.stop()
    assert [line for line in logs if line["log_level"] == "error"] == caplog.records == []


async def test_a_websocket_and_a_slow_answer_outlast_the_limit(serve, monkeypatch):
    site = await serve(limits=HASTY)
    mina, logins = await site.player(), site.server.services.logins
    guest = logins.guest

    async def after_the_limit(device_id):
        await send_until_closed(site, b"", b"", b"")
        return await guest(device_id)

    monkeypatch.setattr(logins, "guest", after_the_limit)
    assert "token" in await site.log_in()
    assert await mina.ok("get_hero", heroId=mina.hero_id)
