import asyncio
from contextlib import AsyncExitStack

import pytest

from actors.runtime.messages import Nudge
from gateway.leaderboards import watching
from gateway.limits import Limits
from persistence.projector.running import caught_up
from persistence.rooms import recordings
from sagwan_client import Client, Refused
from tests.sagwan.leaderboards.darts import app
from tests.support.wire import ADMIN_TOKEN


@pytest.fixture
async def pub(serve, either_db):
    """Mina has a private room, and Joon looks on."""
    site = await serve(app=app, db=either_db, allowed_origins=["http://game.test"])
    async with AsyncExitStack() as stack:
        site.mina, site.joon = [
            await stack.enter_async_context(Client(site.url, device_id=name * 8))
            for name in ("mina", "joon")
        ]
        site.room = await site.mina.create_room(None, "darts", private=True)
        yield site


async def played(pub, score, is_last=True):
    match_id = (await pub.mina.start_match(pub.room.id)).match_id
    await pub.mina.command("throw", score=score, isLast=is_last)
    await settled(pub)
    return match_id


async def settled(pub):
    node = pub.server.node
    await node.directory.ask(f"scores-{pub.mina.player_id}", Nudge.MAIL)
    await caught_up(node.world.database)


async def refusals(pub, match_id):
    with pytest.raises(Refused) as commits:
        await anext(pub.joon.match_pages(match_id))
    with pytest.raises(Refused) as catalog:
        await pub.joon.match_catalog(match_id)
    return {(error.value.code, error.value.message) for error in (commits, catalog)}


async def test_only_an_ended_match_behind_a_listed_entry_can_be_watched(pub, monkeypatch):
    monkeypatch.setattr(recordings, "COMMITS_PER_PAGE", 1)
    closed = {("NOT_FOUND", "There is no such match.")}
    best, worse = await played(pub, 50), await played(pub, 10)

    [entry] = (await pub.joon.leaderboard("darts")).entries
    assert (entry.rank, entry.score, entry.match_id) == (1, 50, best)
    pages = [page async for page in pub.joon.match_pages(best)]
    assert [page.status for page in pages] == ["more", "ended"]
    heard = [event["type"] for page in pages for one in page.commits for event in one.events]
    assert heard == ["MatchStarted", "Thrown", "MatchEnded"]
    assert await pub.joon.match_catalog(best) == await pub.joon.catalog()
    _, step = await pub.call("/v1/staff/archive", {"olderThanMs": 0}, ADMIN_TOKEN)
    assert step["archives"] == 2
    assert [page async for page in pub.joon.match_pages(best)] == pages

    _, login = await pub.call("/v1/auth/guest", {"deviceId": "joon" * 8})
    path = f"/v1/matches/{best}/commits"
    staffs = await pub.call(f"/v1/staff/matches/{best}/commits", token=ADMIN_TOKEN)
    assert await pub.call(path, token=login["token"]) == staffs
    for after, status in {pages[-1].after + 1: 404, "x": 400}.items():
        assert (await pub.call(f"{path}?after={after}", token=login["token"]))[0] == status
    assert (await pub.call(path))[0] == 401
    async with pub.http.options(pub.url + path, headers={"Origin": "http://game.test"}) as reply:
        assert reply.headers["Access-Control-Allow-Origin"] == "http://game.test"

    running = await played(pub, 60, is_last=False)
    assert (await pub.joon.leaderboard("darts")).entries[0].match_id == running
    for match_id in (best, worse, running, "missing-1", "\0"):
        assert await refusals(pub, match_id) == closed

    await pub.mina.command("throw", score=0)
    assert await pub.joon.match_catalog(running)
    ban = {"kind": "ban", "id": "c1", "reason": "a cheat"}
    await pub.call(f"/v1/staff/players/{pub.mina.player_id}/corrections", ban, token=ADMIN_TOKEN)
    await settled(pub)
    assert await refusals(pub, running) == closed


async def test_watching_is_limited_for_each_player(serve, monkeypatch):
    monkeypatch.setattr(watching, "REQUESTS_PER_S", 1)
    site = await serve(app=app, limits=Limits())
    mina, joon = [
        (await site.call("/v1/auth/guest", {"deviceId": name * 8}))[1]["token"]
        for name in ("mina", "joon")
    ]
    calls = (site.call("/v1/matches/a-1/commits", token=token) for token in [*[mina] * 20, joon])
    *hers, his = [status for status, _ in await asyncio.gather(*calls)]
    assert (set(hers), his) == ({404, 429}, 404)
