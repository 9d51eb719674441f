"""The boss's stream as clients get it, over real sockets."""

import msgspec
import pytest

from actors.runtime.messages import Nudge
from events.base import Commit
from gateway.limits import Limits
from ops.serving.server_process import ServerProcess
from rules.boss.state import fold
from tests.support.builtin import CODEC
from tests.support.damage import tamper
from tests.support.lair import frail, write_content
from tests.support.wire import Site


def folded(frames):
    boss = None
    for frame in frames:
        events = CODEC.decode(msgspec.json.encode(frame["events"]))
        boss = fold(boss, Commit(frame["stream"], frame["version"], 0, frame["t"], events))
    return msgspec.json.decode(msgspec.json.encode(boss))


def versions(wire, stream):
    return [commit["version"] for commit in wire.commits(stream)]


async def start(wire, room, **options):
    """Starts a match, walks into range, and returns the boss's stream."""
    started = await wire.ok("start_match", roomId=room["id"], **options)
    await wire.send("move", x=0, y=-1)
    return f"boss-{started['matchId']}"


async def win(wire, room):
    stream = await start(wire, room, phase=3, practice=True)
    await wire.event("MatchEnded", outcome="victory")
    await wire.take(lambda m: m.get("stream") == stream and m["events"][-1]["type"] == "Died")
    return stream


@pytest.fixture
async def easy(serve):
    return await serve(content=frail(1))


async def test_a_client_gets_each_boss_from_version_1_to_its_death(easy):
    room, mina = await easy.party(1, "boss", base_class="mage")
    for _ in range(2):
        stream = await win(mina, room)
        assert versions(mina, stream) == list(range(1, len(mina.commits(stream)) + 1))
        assert folded(mina.commits(stream))["stance"] == "dead"


async def test_a_client_resumes_after_the_boss_died_and_can_tell_that_it_is_old_news(easy):
    room, mina = await easy.party(1, "boss", base_class="mage")
    first, second = await win(mina, room), await win(mina, room)
    in_room = f"room-{room['id']}"
    began = next(c for c in mina.commits(in_room) if c["events"][0]["type"] == "MatchStarted")

    again = await easy.connect(mina, resume={in_room: began["version"], first: 1})

    assert again.seen[-1]["type"] == "caught_up"
    assert again.commits(first) == mina.commits(first)[1:]
    assert again.commits(second) == mina.commits(second)
    assert again.welcome["versions"][second] == 0


@pytest.mark.parametrize("asked", [None, 10**6])
async def test_a_boss_that_is_left_out_or_ahead_comes_as_state_and_goes_on_from_there(site, asked):
    room, mina = await site.party(1, "boss", base_class="mage")
    stream, in_room = await start(mina, room), f"room-{room['id']}"
    await mina.event("Damaged", target="boss")

    resume = {in_room: mina.commits(in_room)[-1]["version"]} | ({stream: asked} if asked else {})
    again = await site.connect(mina, resume=resume)
    sync = await again.message("game_state_sync")
    await again.message("events", stream=stream)
    whole = await site.connect(mina, resume={stream: 0})

    version = sync["versions"][stream]
    assert version == sync["match"]["progress"]["bossVersion"] == again.welcome["versions"][stream]
    assert versions(again, stream)[0] == version + 1
    assert sync["boss"] == folded(whole.commits(stream)[:version])


async def test_regular_syncs_neither_skip_nor_repeat_a_commit(serve):
    site = await serve(limits=Limits(rate=0, sync_s=0.02))
    room, mina = await site.party(1, "boss", base_class="archer")
    stream = await start(mina, room)
    await mina.event("Telegraphed")

    seen = []
    for message in mina.seen:
        if message.get("stream") == stream:
            seen.append(message)
        elif message["type"] == "game_state_sync" and stream in message["versions"]:
            assert (message["boss"], message["versions"][stream]) == (folded(seen), len(seen))
    assert versions(mina, stream) == list(range(1, len(seen) + 1))


async def test_a_player_whose_boss_is_damaged_can_resume_and_play_again(site):
    room, mina = await site.party(1, "boss", base_class="mage")
    stream, directory = await start(mina, room), site.server.node.directory
    await mina.event("BossAwoke")
    harm = "UPDATE commits SET at = 0 WHERE stream = :stream"
    await directory.world.database.write(lambda db: tamper(db, harm, stream=stream))
    directory.tell(stream, Nudge.RELOAD)
    await mina.event("MatchEnded", outcome="abandoned")

    again = await site.connect(mina, resume={stream: 0})
    assert ((await again.message("game_state_sync"))["boss"], again.commits(stream)) == (None, [])
    await again.message("events", stream=await start(again, room), version=1)


async def test_kill_9_in_a_wind_up_and_in_a_phase_change_loses_nothing(db, http, sagwan, tmp_path):
    content = write_content(sagwan, tmp_path / "content", hp=1)
    async with ServerProcess(db, "--rate-limit=0", f"--content={content}") as server:
        site = Site(http, server.url)
        room, mina = await site.party(1, "boss", base_class="warrior")
        started = await mina.ok("start_match", roomId=room["id"])
        stream, in_room = f"boss-{started['matchId']}", f"room-{room['id']}"

        for moment, stance in (("Telegraphed", "attacking"), ("PhaseChanged", "changing")):
            await mina.event(moment)
            await server.kill()
            await mina.closed()
            await server.start()
            told, mina = mina, await site.connect(mina, resume={stream: 0})

            sync, heard = await mina.message("game_state_sync"), told.commits(stream)
            assert mina.commits(stream)[: len(heard)] == heard
            assert sync["boss"]["stance"] == stance
            assert sync["boss"]["version"] == sync["match"]["progress"]["bossVersion"]
            assert sync["room"]["t"] >= max(c["t"] or 0 for c in heard + told.commits(in_room))
            await mina.send("move", x=0, y=-1)

        assert (await mina.ok("get_hero", heroId=mina.hero_id))["xp"] == 300
        await mina.socket.close()
    assert sagwan("audit", started["matchId"], "--db", db).status == 0
