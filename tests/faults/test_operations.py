"""What the runbook promises: metrics that move, and deploys that matches survive."""

import asyncio
import logging
import re
import sys
from pathlib import Path

import psycopg
import structlog
from prometheus_client.parser import text_string_to_metric_families

from actors.runtime.messages import Nudge
from actors.runtime.world import Timings
from events.base import Commit
from events.letters import PayXp
from ops.serving import logs
from ops.serving.server_process import ServerProcess
from persistence.errors import Unavailable
from persistence.mail import outbox
from persistence.projector import running
from persistence.projector.projector import Projector
from rules.hero.commands import GrantXp
from sagwan_client import Client, Disconnected
from sagwan_client import Commit as Heard
from tests.support.damage import tamper
from tests.support.feeds import read_through, read_through_event
from tests.support.waiting import until

RUNBOOK = Path(__file__).parents[2] / "docs" / "operations.md"
BRISK = Timings(sweep_s=0.02, project_s=0.02)


async def metrics_of(site):
    async with site.http.get(site.url + "/metrics") as reply:
        families = text_string_to_metric_families(await reply.text())
        return {sample.name: sample.value for family in families for sample in family.samples}


async def reads(site, name, fits):
    async def look():
        return fits((await metrics_of(site))[f"sagwan_{name}"])

    await until(look)


async def test_play_moves_the_latencies_and_the_counts(serve):
    site = await serve(timings=BRISK)
    before = await metrics_of(site)
    room, host = await site.party(1)
    await host.ok("start_match", roomId=room["id"])
    for name in ("commit_seconds_count", "command_seconds_count", "tick_lateness_seconds_count"):
        await reads(site, name, lambda now, name=name: now > before[f"sagwan_{name}"])
    await reads(site, "connections", lambda now: now == before["sagwan_connections"] + 1)
    await reads(site, "actors", lambda count: count == 3)  # Account, hero and room.


async def test_a_stuck_actor_shows_in_its_mailbox_and_in_the_age_of_its_letters(serve, monkeypatch):
    site = await serve(timings=BRISK)
    stream, node = f"hero-{(await site.player()).hero_id}", site.server.node
    write, unstuck = node.world.writer.write, asyncio.Event()

    async def stuck(changes):
        await unstuck.wait()
        await write(changes)

    monkeypatch.setattr(node.world.writer, "write", stuck)
    grants = asyncio.gather(*(node.directory.send(stream, GrantXp(1)) for _ in range(6)))
    a_minute_ago = Commit("room-r", 1, node.world.now_ms() - 60_000, None, ())
    await write([outbox.post(a_minute_ago, 0, stream, PayXp(5, "r-1"))])
    await reads(site, "mailbox_depth", lambda depth: depth >= 5)
    await reads(site, "outbox_age_seconds", lambda age: age >= 60)
    unstuck.set()
    await grants
    await reads(site, "mailbox_depth", lambda depth: depth == 0)
    await reads(site, "outbox_age_seconds", lambda age: age == 0)


async def test_a_quarantine_is_counted(serve, db):
    site = await serve(timings=BRISK)
    stream = f"hero-{(await site.player()).hero_id}"
    await reads(site, "quarantined_streams", lambda count: count == 0)
    await site.server.node.world.database.write(tamper, "UPDATE commits SET at = at + 1")
    site.server.node.directory.tell(stream, Nudge.RELOAD)
    await reads(site, "quarantined_streams", lambda count: count == 1)


async def test_a_projector_that_stands_still_shows_as_lag(serve, monkeypatch):
    monkeypatch.setattr(running, "REPORT_S", 0)
    site = await serve(timings=BRISK)
    with monkeypatch.context() as patch:
        patch.setattr(Projector, "round", lambda self: asyncio.sleep(0))
        await site.player()
        await reads(site, "projection_lag_seconds", lambda lag: lag > 0.1)
    await reads(site, "projection_lag_seconds", lambda lag: lag == 0)


async def test_a_store_that_only_refuses_writes_is_down(serve, monkeypatch):
    def full(*_):
        raise Unavailable("the disk is full")

    site = await serve(timings=BRISK)
    player, before = await site.player(), await metrics_of(site)
    with monkeypatch.context() as patch:
        patch.setattr(site.server.node.world.writer, "_apply", full)
        assert await player.refused("create_room", heroId=player.hero_id, mode="arena")
        await reads(site, "store_up", lambda up: up == 0)
        await reads(
            site, "commit_failures_total", lambda n: n > before["sagwan_commit_failures_total"]
        )
        assert (await site.call("/readyz"))[0] == 503
    await reads(site, "store_up", lambda up: up == 1)


def test_the_runbook_names_every_metric_and_no_other():
    folders = (RUNBOOK.parents[1] / name for name in ("actors", "gateway", "ops", "persistence"))
    source = "".join(file.read_text("utf-8") for folder in folders for file in folder.rglob("*.py"))
    declared = re.findall(r'(?:Gauge|Histogram|Counter)\(\s*"(sagwan_\w+)"', source)
    listed = re.findall(r"(?m)^\| `(sagwan_\w+?)(?:_total)?`", RUNBOOK.read_text("utf-8"))
    assert set(listed) == set(declared)


def test_a_log_on_a_full_disk_raises_nothing(monkeypatch):
    class Full:
        def isatty(self):
            return False

        def write(self, line):
            tried.append(line)
            raise OSError(28, "No space left on device")

    tried = []
    monkeypatch.setattr(sys, "stderr", Full())
    monkeypatch.setattr(logging.root, "handlers", [])
    try:
        logs.configure("info")
        structlog.get_logger().warning("store failed")
    finally:
        structlog.reset_defaults()
    assert "store failed" in tried[0]


async def test_a_match_and_its_host_outlast_a_deploy(db):
    async with (
        ServerProcess(db) as server,
        Client(server.url, device_id="the device of the host") as host,
        Client(server.url, device_id="the device of the guest") as guest,
    ):
        room = await host.create_room((await host.create_hero("Mina", "knight")).id, "arena")
        await guest.join_room(room.id, (await guest.create_hero("Jun", "mage")).id)
        match_id = (await host.start_match(room.id)).match_id
        heard = await read_through_event(guest, "WaveStarted")

        assert await server.stop() == 0
        heard += await read_through(guest, Disconnected)
        assert "1012" in heard[-1].reason
        stopped_at = guest.room.t
        await server.start()
        heard += await read_through(guest, Heard, lambda c: (c.t or 0) > stopped_at + 500)

        now = await host.get_room(room.id)
        assert (now.status, now.match_id, now.host_id) == ("playing", match_id, host.player_id)
        commits = [m for m in heard if isinstance(m, Heard) and m.stream == room.stream]
        assert [c.version for c in commits] == list(range(2, 2 + len(commits)))
        assert "HostChanged" not in {event["type"] for c in commits for event in c.events}
        assert '"level": "error"' not in server.log


async def test_a_database_that_turns_read_only_is_down_until_it_takes_writes(serve, postgres):
    def set_read_only(value):
        with psycopg.connect(postgres.url("postgres"), autocommit=True) as admin:
            admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = {value}")

    url = postgres.new_database()
    name, site = url.rpartition("/")[2], await serve(db=url, timings=BRISK)
    player, create = await site.player(), {"id": "c", "mode": "arena"}
    set_read_only("on")
    await site.server.node.world.database.write(
        lambda connection: connection.exec_driver_sql("SET default_transaction_read_only = on")
    )
    assert await player.refused("create_room", heroId=player.hero_id, **create) == "UNAVAILABLE"
    await reads(site, "store_up", lambda up: up == 0)
    set_read_only("off")
    await reads(site, "store_up", lambda up: up == 1)
    await player.ok("create_room", heroId=player.hero_id, **create)
