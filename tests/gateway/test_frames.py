"""What a client may put on its socket, well formed or not."""

import asyncio
import tracemalloc
from struct import pack

import pytest
from aiohttp import ClientError, test_utils, web
from hypothesis import given, settings
from hypothesis import strategies as st
from structlog.testing import capture_logs

from gateway import frames
from gateway.deflate import inflate
from gateway.limits import INFLATED_BYTES_A_SECOND, MAX_FRAME_BYTES, Limits
from gateway.session import Session
from gateway.websocket import WebSocket
from tests.support.raw_socket import (
    CLOSE,
    OFFER,
    PACKED,
    TEXT,
    deflated,
    frame,
    message,
    raw_socket,
)
from tests.support.waiting import until
from tests.support.wire import Site

LIST = message("list_rooms", id="a")
EMPTY_BLOCK = b"\x00\x00\x00\xff\xff"


@settings(max_examples=50, deadline=None)
@given(
    st.lists(st.tuples(st.binary(max_size=300), st.booleans(), st.integers(1, 300)), max_size=4),
    st.integers(1, 500),
)
def test_messages_are_read_whole_however_they_are_cut_up(messages, arriving):
    sent = b""
    for text, is_packed, size in messages:
        payload = deflated(text) if is_packed else text
        first, *rest = [payload[at : at + size] for at in range(0, len(payload) + 1, size)]
        kind = (PACKED if is_packed else TEXT) & 0x7F
        for number, piece in enumerate([first, *rest]):
            sent += frame((0 if number else kind) | (0x80 if number == len(rest) else 0), piece)
            sent += frame(0x89, b"a ping")
    reader, taken = frames.FrameReader(inflate), []
    for at in range(0, len(sent), arriving):
        reader.unread += sent[at : at + arriving]
        taken += iter(reader.take, None)
    assert [text for kind, text in taken if kind == frames.TEXT] == [m[0] for m in messages]
    assert {text for kind, text in taken if kind == frames.PING} <= {b"a ping"}
    assert not reader.unread


async def test_a_bad_frame_closes_its_connection_with_the_fitting_code(site):
    half = b" " * 40_000
    cases = {
        "a reserved bit": (frame(0xA1, LIST), 1002),
        "an unknown kind": (frame(0x83), 1002),
        "a ping in pieces": (frame(0x09), 1002),
        "a long ping": (frame(0x89, b"x" * 126), 1002),
        "a piece of nothing": (frame(0x80, LIST), 1002),
        "a message within a message": (frame(0x01) + frame(TEXT, LIST), 1002),
        "a piece that is marked as compressed": (frame(0x41) + frame(0xC0), 1002),
        "no UTF-8": (frame(TEXT, b"\xff"), 1007),
        "no UTF-8 once inflated": (frame(PACKED, deflated(b"\xff")), 1007),
        "no deflate": (frame(PACKED, b"\xff" * 9), 1007),
        "a header that announces too much": (pack("!BBQ", TEXT, 0xFF, 2**64 - 1), 1009),
        "pieces that add up to too much": (frame(0x01, half) + frame(0x00, half), 1009),
        "a byte too many once inflated": (frame(PACKED, deflated(LIST.ljust(65_537))), 1009),
        "empty blocks without end": (frame(0x41) + frame(0x00, EMPTY_BLOCK * 1000) * 14, 1009),
        "a ping that is marked as compressed": (frame(0xC9), 1002),
        "a goodbye with half a code": (frame(CLOSE, b"\x03"), 1002),
        "a goodbye with a reserved code": (frame(CLOSE, pack("!H", 1005)), 1002),
        "a goodbye whose reason is no UTF-8": (frame(CLOSE, pack("!HB", 1000, 0xFF)), 1007),
        "a goodbye without a code": (frame(CLOSE), 1000),
        "a goodbye": (frame(CLOSE, pack("!H", 1001)), 1000),
    }
    token = (await site.log_in())["token"]
    for name, (sent, code) in cases.items():
        async with raw_socket(site, OFFER, token=token) as socket:
            socket.write(sent + frame(TEXT, message("create_room", id="late", mode="arena")))
            assert await socket.close_code() == code, name
    async with raw_socket(site, token=token) as socket:
        socket.write(frame(PACKED, deflated(LIST)))  # It has not offered to.
        assert await socket.close_code() == 1002
    await until(lambda: len(site.server.node.world.presence) == 0)


async def test_the_limit_of_a_compressed_message_is_on_its_inflated_size(site):
    longest = LIST.ljust(MAX_FRAME_BYTES)
    async with raw_socket(site, OFFER) as socket:
        for level in (9, 0):  # At 0 it grows.
            socket.write(frame(PACKED, deflated(longest, level)))
            await socket.through(b'"ack"')


def test_a_bomb_is_not_inflated_beyond_the_limit():
    bomb = deflated(b" " * 2**23)
    tracemalloc.start()
    try:
        with pytest.raises(frames.BadFrame):
            inflate(bomb)
        assert tracemalloc.get_traced_memory()[1] < 4 * MAX_FRAME_BYTES
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("packed", "counted"),
    [
        (deflated(b" " * 60_000), 60_000),
        (EMPTY_BLOCK * 2000 + b"\x00", 10_000),
        (b"\x00", 128),
    ],
    ids=["bombs", "empty blocks", "empty messages"],
)
async def test_a_flood_of_compressed_messages_waits_and_holds_up_nobody(
    serve, monkeypatch, packed, counted
):
    inflated = []
    monkeypatch.setattr("gateway.websocket.inflate", lambda it: inflated.append(1) or inflate(it))
    site, clock = await serve(limits=Limits()), asyncio.get_running_loop().time
    other, burst = await site.connect(), 2 * INFLATED_BYTES_A_SECOND // counted
    async with raw_socket(site, OFFER) as socket:
        began_at = clock()
        socket.write(frame(PACKED, packed) * 100 * burst)
        await until(lambda: len(inflated) > burst + 1)  # So it has gone on after a rest.
        await other.ok("list_rooms")
        assert (len(inflated) - 1) * counted <= INFLATED_BYTES_A_SECOND * (
            2.01 + clock() - began_at
        )


async def test_a_client_that_outruns_the_server_is_not_read_ahead(serve, monkeypatch):
    reads, real = [], WebSocket.data_received
    monkeypatch.setattr(
        WebSocket, "data_received", lambda *given: reads.append(given) or real(*given)
    )
    monkeypatch.setattr(Session, "_answer", lambda *_: asyncio.Event().wait())
    site = await serve()
    other = await site.connect()
    async with raw_socket(site) as socket:
        socket.write(frame(TEXT, LIST.ljust(1000)) * 30_000)
        await until(lambda: not reads[-1][0]._transport.is_reading())
        for _ in range(20):
            await other.send("ping")
            await other.message("pong")
        assert sum(len(data) for _, data in reads) < 2**19
        assert socket.transport.get_write_buffer_size() > 0


async def test_a_quiet_client_is_pinged_and_stays_for_as_long_as_it_answers(serve):
    async with raw_socket(await serve(limits=Limits(silence_s=0.6))) as socket:
        for _ in range(2):
            assert await socket.frame() == (0x89, b"")
            socket.write(frame(0x8A))
        assert await socket.frame() == (0x89, b"")
        with pytest.raises((asyncio.IncompleteReadError, ConnectionError)):
            await socket.frame()


async def test_a_route_of_the_first_release_can_still_make_a_socket(site):
    async def connect(request):
        response = web.WebSocketResponse(heartbeat=0.001, compress=False)
        socket = WebSocket(response, await response.prepare(request), request.transport)
        await Session(site.server.services, socket).run()
        return response

    (app := web.Application()).router.add_get("/v1/ws", connect)
    async with test_utils.TestServer(app) as server:
        wire = await Site(site.http, str(server.make_url(""))).open(await site.log_in())
        await wire.send("hello", token=wire.token)
        assert (await wire.ok("create_hero", name="Mina", **{"class": "mage"}))["name"] == "Mina"
        await wire.socket.close()


async def test_a_client_that_leaves_during_the_handshake_is_no_error(site, monkeypatch):
    accept, handlers = WebSocket.accept, []

    async def too_late(request, *more):
        handlers.append(asyncio.current_task())
        request.transport.abort()
        return await accept(request, *more)

    monkeypatch.setattr(WebSocket, "accept", too_late)
    with capture_logs() as logs:
        with pytest.raises(ClientError):
            await site.http.ws_connect(f"{site.url}/v1/ws")
        await asyncio.wait(handlers)
    assert [entry for entry in logs if entry["log_level"] == "error"] == []
