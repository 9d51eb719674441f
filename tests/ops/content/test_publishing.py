"""Content that changes while a studio's own app runs."""

import asyncio
import json
import signal
import sys
from functools import partial

import pytest
import structlog
from structlog.testing import capture_logs

from ops.content import load
from ops.content.uploads import MAX_BYTES
from ops.serving.server_process import ServerProcess
from persistence.db.database import Access, Database
from sagwan import App, Feature, Value
from tests.sagwan.shop import Price
from tests.support import publishing
from tests.support.damage import tamper
from tests.support.publishing import price_folder, prices, publish, roll_back, sword_at
from tests.support.staff import hire, staff_get
from tests.support.waiting import until
from tests.support.wire import Site

APP = "tests.support.publishing:app"


@pytest.fixture
def shop(serve):
    structlog.reset_defaults()
    return partial(serve, app=publishing.app)


@pytest.fixture
def restart(shop, tmp_path):
    """Starts a server with `--content` of that price, or none. Gives it, and what it logged."""
    running = []

    async def start(sword=None, app=publishing.app):
        if running:
            await running.pop().stop()
        content = sword and load(price_folder(tmp_path, sword), app)
        with capture_logs() as lines:
            running.append(await shop(content=content, app=app))
        return running[0], " ".join(line["event"] for line in lines)

    return start


@pytest.fixture
def command(sagwan, db):
    return lambda *words: asyncio.to_thread(sagwan, *words, "--db", db, "--app", APP)


def damage(db, version):
    with Database(db, Access.WRITE, app=publishing.app) as store, store.writing() as connection:
        tamper(connection, "UPDATE contents SET content = '{}' WHERE version = :v", v=version)


async def test_rules_views_and_the_catalog_follow_a_publish_and_each_rollback(shop, either_db):
    site = await shop(db=either_db)
    mina = await site.connect()
    assert (await mina.ask("buy_sword"))["basket"]["paid"] == 30
    assert (await roll_back(site))["code"] == "WRONG_STATE"

    first = await publish(site, prices(40), "봄 sale", reason="Too cheap", ticket="T-1")
    version = first["after"]["version"]
    assert first["before"] == {"version": mina.welcome["contentVersion"], "name": None}
    assert first["changes"] == [
        {"place": "prices.sword.gold", "kind": "changed", "before": "30", "after": "40"}
    ]
    await mina.message("catalog_changed", contentVersion=version)
    await mina.message("stream_info", view={"paid": 30, "swordCosts": 40})
    assert (await mina.ask("buy_sword"))["basket"]["paid"] == 40
    assert (await site.connect()).welcome["contentVersion"] == version

    await publish(site, prices(50), "summer")
    _, former = await site.call(f"/v1/catalog?contentVersion={version}")
    assert (await sword_at(site), former["prices"]["sword"]["gold"]) == (50, 40)
    assert (await site.call("/v1/catalog?contentVersion=000000000000"))[0] == 404
    for price in (40, 30):
        await roll_back(site)
        assert await sword_at(site) == price
    assert (await roll_back(site))["code"] == "WRONG_STATE"
    assert (await roll_back(site, to="winter"))["code"] == "NOT_FOUND"
    await roll_back(site, to="summer")
    assert await sword_at(site) == 50

    listed = await staff_get(site, "content")
    assert (listed["live"]["name"], listed["previous"]) == ("summer", first["before"])
    assert [(one["action"], one["name"]) for one in reversed(listed["releases"])] == [
        *[("start", None), ("publish", "봄 sale"), ("publish", "summer")],
        *[("rollback", "봄 sale"), ("rollback", None), ("rollback", "summer")],
    ]
    *later, entry = (await staff_get(site, "audit"))["entries"]
    assert [one["action"] for one in later] == ["rollback_content"] * 3 + ["publish_content"]
    assert (entry["staff"], entry["reason"], entry["ticket"]) == ("admin", "Too cheap", "T-1")
    assert (entry["details"]["name"], entry["details"]["version"]) == ("봄 sale", version)


async def test_the_view_of_a_studios_match_keeps_the_content_that_it_began_with(shop):
    site = await shop()
    mina = await site.connect()
    room = await mina.ok("create_room", mode="market")
    await mina.ok("start_match", roomId=room["id"])
    await publish(site, prices(40), "spring")

    sync = await (await site.connect(mina)).message("game_state_sync")
    assert sync["parts"]["basket"]["swordCosts"] == 30


async def test_what_is_refused_or_only_tried_changes_nothing(shop):
    site = await shop()
    analyst = await hire(site, "analyst")
    live = await publish(site, prices(40), "spring")
    before = await staff_get(site, "content"), await staff_get(site, "audit")

    bad = await publish(site, prices(-1), "bad")
    assert "prices.csv, row 2, column gold: is below zero" in bad["message"]
    huge = await publish(site, prices(50) | {"notes.csv": b"x" * MAX_BYTES}, "huge")
    assert "notes.csv: is the largest file" in huge["message"]
    assert (await publish(site, prices(50), "spring"))["code"] == "NAME_TAKEN"
    for name in ("", " a", "a\nb", "a\0", "x" * 65):
        assert (await publish(site, prices(50), name))["code"] == "BAD_MESSAGE"
    assert (await publish(site, prices(50), "new", analyst["token"]))["code"] == "FORBIDDEN"
    stale = {"expectedVersion": live["before"]["version"]}
    assert (await publish(site, prices(50), "new", **stale))["code"] == "STATE_CHANGED"
    assert (await roll_back(site, **stale))["code"] == "STATE_CHANGED"
    assert (await roll_back(site, dryRun=True))["changeCount"] == 1
    assert (await publish(site, prices(40), "spring"))["changes"] == []
    tried = await publish(site, prices(50) | {"../price.csv": b"x" * 100_000}, "new", dryRun=True)
    assert tried["warnings"] == ["../price.csv is no table, and is left out."]

    assert (await site.call(f"/v1/catalog?contentVersion={tried['after']['version']}"))[0] == 404
    assert (await staff_get(site, "content"), await staff_get(site, "audit")) == before
    assert await sword_at(site) == 40


async def test_published_content_wins_at_a_restart_unless_the_folder_is_another(restart):
    site, _ = await restart(31)
    await publish(site, prices(40), "spring")

    site, log = await restart(31)
    assert (await sword_at(site), "the published content wins" in log) == (40, True)
    site, log = await restart(32)
    assert (await sword_at(site), "it replaces the published content" in log) == (32, True)
    await roll_back(site)
    site, log = await restart(32)
    assert await sword_at(site) == 40
    site, log = await restart()
    assert (await sword_at(site), "wins over the built-in content" in log) == (40, True)

    await roll_back(site)
    site, _ = await restart()
    assert await sword_at(site) == 31
    await restart(33)
    site, log = await restart()
    assert (await sword_at(site), "the built-in content replaces" in log) == (30, True)


class Tolls(Value):
    tolls: dict[str, Price]


@pytest.mark.parametrize("sword", [None, 31])
async def test_an_upgrade_that_changes_the_hash_keeps_what_was_published(restart, tmp_path, sword):
    (tmp_path / "tolls.csv").write_text("id,gold\nbridge,5\n")
    (road := Feature("road")).content(Tolls, tmp_path)
    site, _ = await restart(sword)
    await publish(site, prices(40), "spring")

    site, _ = await restart(sword, App(publishing.basket, road))
    assert await sword_at(site) == 40
    assert site.server.node.world.content.tolls["bridge"].gold == 5


async def test_damaged_content_is_never_served_and_publishing_it_again_mends_it(
    restart, command, db, tmp_path
):
    site, _ = await restart(31)
    version = (await publish(site, prices(40), "spring"))["after"]["version"]
    await site.stop()
    damage(db, version)
    site, log = await restart(31)
    assert (await sword_at(site), "the live content cannot be read" in log) == (31, True)
    await publish(site, prices(40), "spring")
    assert await sword_at(site) == 40

    await site.stop()
    damage(db, version)
    assert (await command("content", "rollback")).status == 0
    refused = await command("content", "rollback", "--to", "spring")
    assert (refused.status, "cannot be read" in refused.err) == (1, True)


async def test_the_command_line_works_with_or_without_a_server_and_a_backup_holds_it(
    shop, command, sagwan, tmp_path, monkeypatch
):
    site = await shop()
    spring = ("content", "publish", price_folder(tmp_path, 40), "--name", "spring")
    assert "Nothing has been published" in (await command("content", "list")).out
    tried = await command(*spring, "--dry-run")
    assert "prices.sword.gold: 30 -> 40\nNothing was changed." in tried.out
    with monkeypatch.context() as terminal:
        terminal.setattr(sys.stdin, "isatty", lambda: True)
        for answer, price in ((False, 30), (True, 40)):
            terminal.setattr("typer.confirm", lambda _, answer=answer: answer)
            assert (await command(*spring)).status == (0 if answer else 1)
            assert await sword_at(site) == price
    await site.stop()

    bad = await command("content", "publish", price_folder(tmp_path, -1), "--name", "bad")
    assert (bad.status, "prices.csv, row 2, column gold" in bad.err) == (1, True)
    summer = await command("content", "publish", price_folder(tmp_path, 50), "--name", "summer")
    assert "prices.sword.gold: 40 -> 50" in summer.out
    listed = (await command("content", "list", "--json")).lines
    assert [one["name"] for one in listed] == ["summer", "spring", None]
    assert listed[0]["staff"].startswith("os:")

    backup, restored = tmp_path / "backup", str(tmp_path / "restored.db")
    assert (await command("backup", backup)).status == 0
    await (await shop(db=restored)).stop()
    restore = await asyncio.to_thread(sagwan, "restore", backup, "--db", restored, "--app", APP)
    assert restore.status == 0
    site = await shop(db=restored)
    assert await sword_at(site) == 50
    await roll_back(site)
    assert await sword_at(site) == 40


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGHUP")
async def test_sighup_is_logged_and_ignored(db, http):
    async with ServerProcess(db, "--app", APP) as server:
        server.process.send_signal(signal.SIGHUP)
        await until(lambda: "SIGHUP is ignored" in server.log)
        assert await sword_at(Site(http, server.url)) == 30
        assert await server.stop() == 0
    assert all(map(json.loads, server.log.splitlines()))
