"""The server as a real process."""

import asyncio
import json

import pytest

from ops.command_line.terminal import Failure
from ops.serving.server_process import ServerProcess
from tests.support.wire import ADMIN_TOKEN, Site

STAFF = {"SAGWAN_ADMIN_TOKEN": ADMIN_TOKEN}


async def test_a_killed_server_comes_back_to_the_same_fight_and_shuts_out_a_second(either_db, http):
    async with ServerProcess(either_db, env=STAFF) as server:
        site = Site(http, server.url)
        room, mina = await site.party(1, xp=100)
        stream = f"room-{room['id']}"
        with pytest.raises(Failure, match="another server is using"):
            await ServerProcess(either_db).start()
        started = await mina.ok("start_match", roomId=room["id"])
        skill = await mina.ask("use_skill", id="e", slot="e", x=0, y=0)
        await mina.event("Moved")
        await server.kill()
        await mina.closed()
        await server.start()

        again = await site.connect(mina, resume={stream: 0})

        told = mina.commits(stream)
        assert again.commits(stream)[: len(told)] == told
        assert again.welcome["room"]["matchId"] == started["matchId"]
        assert await again.ask("use_skill", id="e", slot="e", x=0, y=0) == skill
        assert await again.refused("use_skill", slot="e", x=0, y=0) == "ON_COOLDOWN"
        await again.send("move", x=1, y=0, seq=1)
        await again.event("Moved", seq=1)
        clock = [commit["t"] for commit in again.commits(stream) if commit["t"] is not None]
        assert clock == sorted(clock)
        await again.socket.close()


async def test_sigterm_answers_or_closes_and_logs_are_json_without_tokens(db, http, monkeypatch):
    monkeypatch.delenv("SAGWAN_ADMIN_TOKEN", raising=False)
    async with ServerProcess(db, "--rate-limit=0", "--log-level=debug") as server:
        site, admin_token = Site(http, server.url), server.new_admin_token
        _, mina = await site.party(1)
        await mina.refused("get_hero", id="line\u2028break", heroId="nobody")
        for number in range(60):
            await mina.send("reset_sp", id=str(number), heroId=mina.hero_id)
        await mina.reply("0")

        assert await asyncio.gather(server.stop(), mina.closed()) == [0, 1012]
        await server.start()

        assert server.new_admin_token is None
        assert (await site.call(f"/v1/staff/heroes/{mina.hero_id}", token=admin_token))[0] == 200
        again = await site.connect(mina)
        replies = [await again.ask("reset_sp", id=str(n), heroId=mina.hero_id) for n in range(60)]
        assert [reply["hero"]["version"] for reply in replies] == list(range(3, 63))
        await again.socket.close()
    entries = [json.loads(line) for line in server.log.splitlines()]
    assert "line\u2028break" in [entry.get("command_id") for entry in entries]
    assert mina.token not in server.log
    assert admin_token not in server.log


async def test_a_port_that_is_taken_is_named(site, tmp_path):
    port = int(site.url.rpartition(":")[2])
    with pytest.raises(Failure, match=f"cannot listen on 127.0.0.1:{port}"):
        await ServerProcess(str(tmp_path / "other.db"), port=port).start()
