"""How a node connects to NATS and joins a cluster, or stays a lone server."""

import asyncio
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

from actors.cluster import nats_bus
from actors.cluster.nats_bus import connected_to
from ops.cluster.membership import address_of
from ops.cluster.programs import Nats, free_port
from ops.command_line.terminal import Failure
from persistence.errors import StoreBusy, StoreError
from tests.support.waiting import until


async def test_a_node_that_the_broker_threw_out_comes_back_with_its_subscriptions(tmp_path):
    def is_heard():
        speaker.publish("news", b"again")
        return heard

    config, heard = tmp_path / "nats.conf", []
    config.write_text("max_subscriptions: 1")
    with Nats("--config", str(config)) as broker:
        async with connected_to(broker.url) as listener, connected_to(broker.url) as speaker:
            for subject in ("news", "one_too_many"):
                listener.subscribe(subject, heard.append)
            await until(lambda: not listener.connected)
            listener.unsubscribe("one_too_many")
            assert (await until(is_heard))[0] == b"again"


async def test_a_lone_server_and_a_cluster_shut_each_other_out(serve, store, nats):
    for first, second in [({}, {"nats": nats.url}), ({"nats": nats.url}, {})]:
        site = await serve(db=store, **first)
        with pytest.raises(StoreBusy):
            await serve(db=store, **second)
        await site.stop()
    with pytest.raises(StoreError, match="needs PostgreSQL"):
        await serve(nats=nats.url)


async def test_a_broker_that_is_not_there_is_named(serve, store, monkeypatch):
    monkeypatch.setattr("actors.cluster.nats_bus.CONNECT_S", 0.3)
    with pytest.raises(Failure, match="cannot connect to NATS") as failed:
        await serve(db=store, nats=f"nats://sagwan:hunter2@127.0.0.1:{free_port()}")
    assert "hunter2" not in str(failed.value)


async def test_nats_with_a_password_and_tls(serve, store, nats, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    openssl = await asyncio.create_subprocess_exec(
        *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=nats"),
        *("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate),
        stderr=subprocess.DEVNULL,
    )
    assert await openssl.wait() == 0
    tls = ("--tls", "--tlscert", str(certificate), "--tlskey", str(key))
    with Nats("--user", "sagwan", "--pass", "secret", *tls) as broker:
        url = f"tls://sagwan:secret@127.0.0.1:{broker.port}"
        site = await serve(db=store, nats=url, nats_ca=certificate)
        assert (await site.call("/readyz"))[0] == 200
        await site.stop()
        monkeypatch.setattr("actors.cluster.nats_bus.CONNECT_S", 1)
        with pytest.raises(Failure, match="Authorization"):
            await serve(db=store, nats=url.replace("secret", "wrong"), nats_ca=certificate)
        with pytest.raises(Failure, match="certificate"):
            await serve(db=store, nats=url)
        with pytest.raises(Failure, match=r"cannot read a certificate from .*key\.pem"):
            await serve(db=store, nats=url, nats_ca=key)


async def test_connecting_ends_even_if_the_library_swallows_a_cancellation(monkeypatch):
    async def stubborn(*_, **__):
        with suppress(asyncio.CancelledError):
            await asyncio.Future()
        await asyncio.Future()

    monkeypatch.setattr(nats_bus.Client, "connect", stubborn)
    monkeypatch.setattr(nats_bus, "CONNECT_S", 0.01)
    with pytest.raises(nats_bus.NoBroker):
        await nats_bus.connected_to("nats://127.0.0.1").__aenter__()


def test_a_node_that_listens_on_every_interface_is_shown_by_its_machines_name():
    url = "http://127.0.0.1:8700"
    assert address_of(url, "0.0.0.0") == f"http://{socket.gethostname()}:8700"
    assert address_of(url, "127.0.0.1") == url


def test_a_lone_server_imports_nothing_of_the_cluster():
    loaded = "[m for m in sys.modules if 'cluster' in m or 'nats' in m]"
    check = f"import sys, ops.serving.server; print({loaded})"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"
