"""An app's machines, with their store, their broker and the network that leads to them."""

import asyncio
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pykka
import structlog
from structlog.typing import EventDict

from sagwan.testing.simulator.environment import Environment
from sagwan.testing.simulator.machines import Machine
from sagwan.testing.simulator.network import Network
from sagwan.testing.simulator.processes import ProcessLoop
from sagwan.testing.simulator.store import Disk
from sagwan.testing.simulator.weather import Weather


class Site(Environment):
    """Make it on the loop of `virtual_loop`. Its servers start at once."""

    def __init__(self, disk: Disk, weather: Weather, contents: Sequence[Any], nodes: int) -> None:
        super().__init__(disk, weather, contents, nodes)
        self.machines = {f"node{number}": Machine(self) for number in range(nodes)}
        self.urls = [f"http://{name}" for name in self.machines]
        self.network = Network(weather, self.witness, self.machines, self.limits.silence_s)
        self._supervisors = [asyncio.create_task(one.supervise()) for one in self.machines.values()]

    @property
    def is_ready(self) -> bool:
        return all(machine.server.is_ready for machine in self.machines.values())

    @contextmanager
    def watching_logs(self) -> Iterator[None]:
        """A fault may be logged, but an exception is a bug."""

        def watch(_logger: object, level: str, entry: EventDict) -> EventDict:
            if error := entry.get("exc_info"):
                self.note_error(entry["event"], sys.exception() if error is True else error)
            false_alarm = entry["event"] == "acked commits were lost" and not self.disk.went_back
            self.witness.expect(not false_alarm, f"{entry.get('stream')} was reported as lost")
            if not self.witness.aloud:
                raise structlog.DropEvent
            return {**entry, "timestamp": f"{self._loop.time():8.3f}", "level": level}

        plain = structlog.dev.plain_traceback
        with _logging_to(watch, structlog.dev.ConsoleRenderer(False, exception_formatter=plain)):
            yield

    async def close(self) -> None:
        """Only now may the dead clean up, so that they can be collected."""
        servers = [life for machine in self.machines.values() for life in machine.lives]
        with _logging_to(_drop):
            while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
                for task in tasks:
                    task.cancel()
                for server in servers:
                    server.database.reachable = False
                    server.process.thaw()
                await asyncio.sleep(0)


@contextmanager
def virtual_loop() -> Iterator[asyncio.Runner]:
    """Afterwards pykka forgets the actors of killed servers, which never stopped."""
    before = set(pykka.ActorRegistry.get_all())
    try:
        with asyncio.Runner(loop_factory=ProcessLoop) as runner:
            yield runner
    finally:
        for ref in set(pykka.ActorRegistry.get_all()) - before:
            pykka.ActorRegistry.unregister(ref)


@contextmanager
def _logging_to(*processors: Any) -> Iterator[None]:
    before = structlog.get_config()
    structlog.configure(
        processors=processors,
        wrapper_class=structlog.make_filtering_bound_logger("debug"),
        logger_factory=structlog.PrintLoggerFactory(),
    )
    try:
        yield
    finally:
        structlog.configure(**before)


def _drop(*_: object) -> EventDict:
    raise structlog.DropEvent
