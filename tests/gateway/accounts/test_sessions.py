"""Client versions, the table of sessions, and what of an account outlasts a kill."""

import pytest

from actors.runtime.world import Timings
from events.times import from_iso
from gateway.limits import Limits
from ops.serving.server_process import ServerProcess
from tests.support import stores
from tests.support.accounts import Device, by_staff, guest, story_of
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN, Site

QUICK = Timings(sweep_s=0.02, project_s=0.02, session_s=0.05)


def sessions(db, where="true"):
    columns = "player_id, client_version, platform, started_at, ended_at"
    return stores.rows(db, f"SELECT {columns} FROM sessions WHERE {where} ORDER BY started_at")


async def test_an_older_client_is_told_to_upgrade(serve):
    phone = await guest(await serve(limits=Limits(min_client_version="1.10.0")))
    for version in (None, "1.9.9", "0", "1"):
        assert await phone.hello(clientVersion=version) == "UPGRADE_REQUIRED"
    for version in ("1.10", "1.10.0.1", "2"):
        assert await (await phone.hello(clientVersion=version)).ok("list_rooms") == []


@pytest.mark.parametrize("field", [{"clientVersion": "1.2-beta"}, {"platform": "i\0S"}])
async def test_a_malformed_version_or_platform_is_named(site, field):
    wire = await site.open(await site.log_in())
    await wire.send("hello", token=wire.token, **field)
    error = await wire.message("error", code="BAD_MESSAGE")
    assert next(iter(field)) in error["message"]
    assert ("dotted numbers" in error["message"]) == ("clientVersion" in field)


async def test_each_connection_is_a_session_that_support_and_analysts_see(serve, either_db):
    site = await serve(db=either_db, timings=Timings(project_s=0.02))
    phone = await guest(site)
    await phone.hello(clientVersion="1.2", platform="iOS")
    await (await phone.hello()).socket.close()
    await until(lambda: len(sessions(either_db, "ended_at >= started_at")) == 2)
    assert {row[:3] for row in sessions(either_db)} == {
        (phone.id, "1.2", "iOS"),
        (phone.id, None, None),
    }
    assert (await story_of(site, phone.id))[:2] == [
        "Logged in with a device (first)",
        "Connected (first, iOS 1.2)",
    ]
    assert "127.0.0.1" not in str(stores.rows(either_db, "SELECT * FROM commits"))
    assert stores.rows(either_db, "SELECT * FROM timers") == []


async def test_an_open_session_is_kept_open(serve, db):
    wire = await (await guest(await serve(timings=QUICK))).hello()
    [first] = await until(lambda: stores.rows(db, "SELECT due_at FROM timers"))
    await until(lambda: stores.rows(db, "SELECT due_at FROM timers")[0][0] > first[0] + 300)
    assert [row[4] for row in await until(lambda: sessions(db))] == [None]
    await wire.socket.close()


async def test_all_of_it_survives_a_kill_which_ends_the_open_sessions(serve, http, db):
    async with ServerProcess(db, env={"SAGWAN_ADMIN_TOKEN": ADMIN_TOKEN}) as server:
        site = Site(http, server.url)
        phone, banned = await guest(site), await guest(site)
        tablet, code = await phone.second_device(), await phone.new_code()
        await tablet.call("auth/logout", {})
        await by_staff(site, banned.id, "corrections", kind="ban")
        wire = await phone.hello()  # Held, or the garbage collector would end its session.
        [(due_at,)] = await until(lambda: stores.rows(db, "SELECT due_at FROM timers"))
        await server.kill()
        await wire.closed()

    site = phone.site = tablet.site = banned.site = await serve(timings=Timings(sweep_s=0.02))
    assert await tablet.call("auth/logout", {}) == {}
    assert [await tablet.hello(), await banned.hello()] == ["LOGGED_OUT", "BANNED"]
    assert (await tablet.log_in()).id == phone.id
    assert (await Device(site).log_in("recover", code=code)).id == phone.id

    world = site.server.node.world
    object.__setattr__(world, "now_ms", lambda: due_at + 8 * 3_600_000)
    [(*_, started_at, ended_at)] = await until(lambda: sessions(db, "ended_at IS NOT NULL"))
    assert 29_000 < from_iso(ended_at) - from_iso(started_at) <= 30_000


async def test_a_damaged_account_still_logs_in_by_its_links_and_keeps_its_revocations(serve, db):
    site = await serve()
    phone = await guest(site)
    tablet = await phone.second_device()
    await tablet.call("auth/logout", {})
    await site.stop()
    stores.spoil(db, f"account-{phone.id}", 2)

    phone.site = tablet.site = await serve()
    assert await (await (await phone.log_in()).hello()).ok("list_rooms") == []
    assert await tablet.hello() == "LOGGED_OUT"
    assert await phone.call("auth/logout", {}) == "QUARANTINED"
