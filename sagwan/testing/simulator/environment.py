"""What all simulated machines share: the store, the broker, the clock and the checks."""

import asyncio
from collections.abc import Sequence
from typing import Any

from actors.runtime.world import Timings
from events.times import from_iso
from gateway.limits import Limits
from sagwan.testing.simulator.broker import Broker
from sagwan.testing.simulator.store import Disk
from sagwan.testing.simulator.weather import Weather
from sagwan.testing.simulator.witness import Witness

START = from_iso("2026-01-01T00:00:00Z")
"""The wall time at which every test begins."""


class Environment:
    timings, limits = Timings(), Limits(rate=0)
    witness_type = Witness
    archives = False
    """Whether its servers archive whatever has ended, at once."""

    def __init__(self, disk: Disk, weather: Weather, contents: Sequence[Any], nodes: int) -> None:
        self.disk, self.weather, self.contents, self.nodes = disk, weather, contents, nodes
        self.app, self.broker = disk.database.app, Broker(weather)
        self.witness = self.witness_type(disk)
        self.errors: list[BaseException] = []
        """Those that a server met and nobody expected."""
        self.has_failed = asyncio.Event()
        self.notes: dict[str, Any] = {}
        self.servers: dict[str, Any] = {}
        """Those that have joined the cluster, by their node's id."""
        self.skipped_ms = 0
        self._loop = asyncio.get_running_loop()
        self._loop.set_exception_handler(
            lambda _, told: self.note_error(told["message"], told.get("exception"))
        )

    def now_ms(self) -> int:
        """The true time, which the database keeps."""
        return START + self.skipped_ms + round(self._loop.time() * 1000)

    def note_error(self, what: str, error: BaseException | None) -> None:
        self.witness.expect(False, f"{what}: {error!r}")
        self.errors += [error] if error else []
        self.has_failed.set()
