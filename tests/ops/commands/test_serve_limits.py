"""The limits of a real server process."""

import resource

import pytest

from ops.commands import serve
from ops.serving.server_process import ServerProcess
from tests.support.wire import Site


async def test_a_server_raises_its_limit_on_open_files_and_keeps_to_its_rooms(db, http):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    server = ServerProcess(db, "--max-rooms=1")
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard - 1, hard))
    try:
        async with server:
            assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE) == (hard, hard)
            async with http.get(f"{server.url}/metrics") as reply:
                assert 'admission_refusals_total{reason="overload"} 0.0' in await reply.text()
            site = Site(http, server.url)
            _, mina = await site.party(1)
            joon = await site.player()
            code = await joon.refused("create_room", heroId=joon.hero_id, mode="arena")
            assert code == "SERVER_FULL"
            for player in (mina, joon):
                await player.socket.close()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


@pytest.mark.parametrize(
    ("options", "variables", "expected"),
    [
        ([], {}, (None, True)),
        (["--max-rooms", "5", "--no-shed"], {}, (5, False)),
        ([], {"SAGWAN_MAX_ROOMS": "5", "SAGWAN_NO_SHED": "1"}, (5, False)),
    ],
)
def test_admission_is_set_by_options_or_variables(
    sagwan, monkeypatch, options, variables, expected
):
    served = []

    async def note(settings, _as_json):
        served.append((settings.max_rooms, settings.shed))

    monkeypatch.setattr(serve, "_serve_until_signalled", note)
    monkeypatch.delenv("SAGWAN_NO_SHED", raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert sagwan("serve", *options).status == 0
    assert served == [expected]


def test_compression_is_on_unless_it_is_turned_off(sagwan, monkeypatch):
    served = []

    async def note(settings, _as_json):
        served.append(settings.limits.compress)

    monkeypatch.setattr(serve, "_serve_until_signalled", note)
    assert sagwan("serve").status == sagwan("serve", "--no-compression").status == 0
    assert served == [True, False]
