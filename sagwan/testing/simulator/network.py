"""The way from clients to the machines."""

import asyncio
from collections.abc import Mapping

from yarl import URL

from sagwan.testing.simulator.connection import Connection
from sagwan.testing.simulator.machines import Machine, Server
from sagwan.testing.simulator.weather import Weather
from sagwan.testing.simulator.witness import Witness


class Network:
    """The clients' `Transport`. A URL's host names a machine."""

    def __init__(
        self,
        weather: Weather,
        witness: Witness,
        machines: Mapping[str, Machine],
        silence_s: float,
    ) -> None:
        self._weather, self._witness, self._silence_s = weather, witness, silence_s
        self._machines = machines

    async def open(self, url: str) -> Connection:
        server = await self._reach(url)
        connection = Connection(self._weather, self._witness, self._silence_s)
        server.accept(connection)
        return connection

    async def request(
        self, method: str, url: str, body: str | None, token: str | None
    ) -> tuple[int, bytes]:
        server = await self._reach(url)
        answer = await asyncio.shield(server.request(method, URL(url).raw_path_qs, body, token))
        await asyncio.sleep(self._weather.delay_s("late frame"))
        if self._weather.strikes("lost reply"):
            raise ConnectionError("the reply was lost")
        return answer

    async def _reach(self, url: str) -> Server:
        await asyncio.sleep(self._weather.delay_s("late frame"))
        server = self._machines[URL(url).host or ""].server
        if not server.listening or self._weather.strikes("lost request"):
            raise ConnectionError("connection refused")
        return server
