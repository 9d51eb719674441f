import secrets

from gateway.websocket import WebSocket
from sagwan_client import Client


async def test_a_stopping_server_hears_a_clients_close_and_does_not_wait_it_out(site, monkeypatch):
    aborted = []
    monkeypatch.setattr(WebSocket, "abort", lambda socket: aborted.append(socket))
    async with Client(site.url, device_id=secrets.token_hex()):
        await site.stop()
    assert aborted == []
