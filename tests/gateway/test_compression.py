import asyncio
import json
import socket as sockets
import tracemalloc
import zlib

import pytest

from benchmarks.wire import MAX_KB_A_MINUTE, traffic_of
from gateway.deflate import Deflate, inflate, negotiate
from gateway.limits import Limits
from gateway.link import Link
from sagwan_client import Client
from tests.support.raw_socket import (
    CLOSE,
    END_OF_FLUSH,
    OFFER,
    PACKED,
    TEXT,
    frame,
    message,
    raw_socket,
)

TERMS = "permessage-deflate; client_no_context_takeover"


@pytest.mark.parametrize(
    ("headers", "terms"),
    [
        ([], None),
        (["x-webkit-deflate-frame"], None),
        ([OFFER], TERMS),
        ([f"{OFFER}; client_max_window_bits"], TERMS),
        ([f"{OFFER};client_max_window_bits=9 ; client_no_context_takeover"], TERMS),
        ([f"{OFFER}; server_no_context_takeover"], f"{TERMS}; server_no_context_takeover"),
        ([f'{OFFER}; server_max_window_bits="10"'], f"{TERMS}; server_max_window_bits=10"),
        ([f"{OFFER}; server_max_window_bits=15"], f"{TERMS}; server_max_window_bits=13"),
        ([f"{OFFER}; server_max_window_bits"], None),
        ([f"{OFFER}; server_max_window_bits=7"], None),
        ([f"{OFFER}; server_max_window_bits=010"], None),
        ([f"{OFFER}; client_max_window_bits=16"], None),
        ([f"{OFFER}; server_no_context_takeover=1"], None),
        ([f"{OFFER}; server_no_context_takeover; server_no_context_takeover"], None),
        ([f"{OFFER}; unknown, other; a=1, {OFFER}"], TERMS),
        ([f"{OFFER}; unknown", OFFER], TERMS),
    ],
)
def test_the_first_sound_offer_is_taken(headers, terms):
    assert getattr(negotiate(headers), "terms", None) == terms


async def test_a_browser_that_is_known_to_fail_gets_plain_frames(site):
    agents = {
        "(Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Version/15.3 Safari/605.1.15": 0,
        "(iPhone; CPU iPhone OS 15_0_2 like Mac OS X) AppleWebKit/605.1.15 CriOS/94.0": 0,
        "(iPhone; CPU iPhone OS 15_4 like Mac OS X) AppleWebKit/605.1.15 Version/15.4": 15,
    }
    for agent, bits in agents.items():
        headers = {"User-Agent": f"Mozilla/5.0 {agent}"}
        async with site.http.ws_connect(f"{site.url}/v1/ws", headers=headers, compress=15) as ws:
            assert ws.compress == bits, agent


async def test_aiohttp_compresses_both_ways_and_the_python_sdk_only_inflates(site, monkeypatch):
    got = []
    monkeypatch.setattr("gateway.websocket.inflate", lambda it: got.append(it) or inflate(it))
    wire = await site.open(await site.log_in(), compress=15)
    await wire.send("hello", token=wire.token)
    await wire.ok("create_hero", name="Mina", **{"class": "mage"})
    assert len(got) == 2
    async with Client(site.url, device_id="0" * 16) as client:
        hero = await client.create_hero("Mina", "mage")
        assert (await client.reset_sp(hero.id)).version == 2
    assert len(got) == 2


async def commits_of_a_hero(site, socket):
    socket.write(frame(TEXT, message("create_hero", id="0", name="Mina", **{"class": "mage"})))
    frames = await socket.through(b'"ack"')
    hero_id = json.loads(frames[-1][1])["hero"]["id"]
    for number in range(1, 6):
        await site.grant(hero_id, 500)
        socket.write(frame(TEXT, message("reset_sp", id=str(number), heroId=hero_id)))
        frames += await socket.through(b'"ack"')
    return frames


def inflated(inflater, packed):
    """A byte at a time, since zlib lets a distance exceed its window within one call's output."""
    text, rest = b"", packed + END_OF_FLUSH
    while byte := inflater.decompress(rest, 1):
        text, rest = text + byte, inflater.unconsumed_tail
    return text


async def test_commits_are_compressed_within_what_the_client_asks_for(site):
    sizes = {}
    for asked, bits in {"": 13, "max_window_bits=8": 8, "no_context_takeover": 15}.items():
        async with raw_socket(site, OFFER + (asked and f"; server_{asked}")) as socket:
            packed = [p for first, p in await commits_of_a_hero(site, socket) if first == PACKED]
        inflater, versions = zlib.decompressobj(-bits), []
        for payload in packed:
            if asked == "no_context_takeover":
                inflater = zlib.decompressobj(-bits)
            versions.append(json.loads(inflated(inflater, payload))["version"])
        assert versions == list(range(1, 12))
        sizes[asked] = sum(map(len, packed))
    assert sizes[""] < sizes["no_context_takeover"] / 2


async def test_frames_are_plain_without_an_offer_or_if_the_operator_says_so(serve, tmp_path):
    off = await serve(db=str(tmp_path / "2.db"), limits=Limits(compress=False))
    for site, offers in ((await serve(), ()), (off, (OFFER,))):
        async with raw_socket(site, *offers) as socket:
            assert socket.terms is None
            frames = await commits_of_a_hero(site, socket)
        assert {first for first, _ in frames} == {TEXT}
        assert sum(json.loads(text)["type"] == "events" for _, text in frames) == 11


async def test_no_name_that_a_player_chose_is_compressed(site):
    host = await site.player(name="Guess")
    room = await host.ok("create_room", heroId=host.hero_id, mode="arena", private=True)
    async with raw_socket(site, OFFER) as socket:
        frames = await commits_of_a_hero(site, socket)
        hero_id = json.loads(frames[-1][1])["hero"]["id"]
        socket.write(frame(TEXT, message("join_room", id="j", roomId=room["code"], heroId=hero_id)))
        frames += await socket.through(b'"ack"')
        await host.ok("rename_hero", heroId=host.hero_id, name="Guess again")
        frames += await socket.through(b"Guess again")
    packed = b"".join(payload + END_OF_FLUSH for first, payload in frames if first == PACKED)
    context = zlib.decompressobj(-15).decompress(packed)
    assert b"PlayerJoined" in context
    assert not any(word in context.decode() for word in ("Guess", "Mina", room["code"]))


async def test_the_commit_that_gives_a_room_its_code_stays_plain(site):
    async with raw_socket(site, OFFER) as socket:
        hero_id = json.loads((await commits_of_a_hero(site, socket))[-1][1])["hero"]["id"]
        socket.write(frame(TEXT, message("create_room", id="r", heroId=hero_id, mode="arena")))
        frames = await socket.through(b'"ack"')
    assert any(first == TEXT and b'"RoomCreated"' in text for first, text in frames)


def test_a_connections_compressor_takes_under_50_kb_however_much_it_sends():
    tracemalloc.start()
    try:
        deflate = Deflate()
        idle = tracemalloc.get_traced_memory()[0]
        for version in range(2000):
            deflate.framed(b'{"type":"events","version":%d}' % version**9)
        assert idle < 1000 < tracemalloc.get_traced_memory()[0] < 50_000
    finally:
        tracemalloc.stop()


async def test_a_slow_reader_is_cut_off_by_plain_size_and_can_inflate_all_that_it_got(
    serve, monkeypatch
):
    links = []
    monkeypatch.setattr(Link, "keep_alive", lambda it: links.append(it) or asyncio.Event().wait())
    site = await serve(limits=Limits(unsent_bytes=50_000))
    async with raw_socket(site, OFFER) as socket:
        (link,), sent = links, []
        ours = link._socket._transport.get_extra_info("socket")
        ours.setsockopt(sockets.SOL_SOCKET, sockets.SO_SNDBUF, 1024)
        socket.transport.pause_reading()
        while not link.closing.done():
            numbers = [(len(sent) * 100 + n) ** 20 for n in range(100)]
            sent.append(b'{"type":"events","events":%a}' % numbers)
            link.send_frame(sent[-1])
            await asyncio.sleep(0)
            assert len(sent) < 5000
        ours.setsockopt(sockets.SOL_SOCKET, sockets.SO_SNDBUF, 2**20)
        socket.transport.resume_reading()
        inflater, got = zlib.decompressobj(-15), []
        while (last := await socket.frame())[0] != CLOSE:
            got.append(inflater.decompress(last[1] + END_OF_FLUSH))
    assert int.from_bytes(last[1]) == 1013
    assert got == sent[: len(got)]
    assert 0 < sum(map(len, sent[len(got) : -2])) <= 50_000


@pytest.mark.parametrize("mode", MAX_KB_A_MINUTE)
def test_the_bytes_a_minute_in_a_match_of_four(db, mode):
    """For the 30 s in which one sync comes."""
    traffic = traffic_of(db, mode, until_ms=30_000)
    assert len(traffic.commits) > 100
    assert traffic.kb_a_minute <= MAX_KB_A_MINUTE[mode]
