"""What the benchmarks share: two cores, fresh stores, and medians of alternating runs."""

import os
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

from actors.directory import Directory
from actors.runtime.world import World
from ops.cluster.programs import Postgres
from ops.content import builtin
from ops.serving.node import running
from ops.serving.server_process import ServerProcess
from persistence.db.database import Access, Database
from persistence.db.writer import Writer

RUNS = 3
ADMIN_TOKEN = "the-token-of-the-benchmarks"
SERVER_CORE, LOAD_CORE = sorted(os.sched_getaffinity(0))[-2:]


class Result(NamedTuple):
    work: str
    ours: float
    theirs: float
    ratio: float
    unit: str
    must: float
    """The least ratio that passes; or for a cost, in a unit of time, the greatest."""

    def __str__(self) -> str:
        is_cost = self.unit in ("ms", "µs")
        met = self.ratio <= self.must if is_cost else self.ratio >= self.must
        figures = f"{self.ours:>9,.0f} vs {self.theirs:>7,.0f} {self.unit:<3}"
        verdict = f"{'ok' if met else 'SHORT'} ({self.must}×)"
        return f"{self.work:<46}{figures}{self.ratio:>7.2f}×  {verdict}"


def compare(
    work: str, ours: Callable[[], float], theirs: Callable[[], float], unit: str, must: float
) -> Result:
    """Each run measures both, one straight after the other, so that noise hits them alike."""
    pairs = [(ours(), theirs()) for _ in range(RUNS)]
    ratio = median(mine / peers for mine, peers in pairs)
    return Result(work, median(p[0] for p in pairs), median(p[1] for p in pairs), ratio, unit, must)


@contextmanager
def on_core(core: int) -> Iterator[None]:
    """Threads and processes that start meanwhile stay on that core."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


class Stores:
    """Makes empty stores. PostgreSQL has its default settings, and the load's core."""

    KINDS = ("SQLite", "PostgreSQL")

    def __init__(self, folder: Path, postgres: Postgres) -> None:
        self._folder, self._postgres, self._numbers = folder, postgres, count()

    def new(self, kind: str = "SQLite") -> str:
        if kind == "SQLite":
            return str(self._folder / f"{next(self._numbers)}.db")
        return self._postgres.new_database()


@contextmanager
def stores() -> Iterator[Stores]:
    # Not the system's temporary folder, which may be in memory, where a sync costs nothing.
    folder = tempfile.TemporaryDirectory(dir=Path(__file__).parent, prefix=".stores-")
    with folder, ExitStack() as stack:
        with on_core(LOAD_CORE):
            postgres = stack.enter_context(Postgres())
        yield Stores(Path(folder.name), postgres)


@asynccontextmanager
async def node_on(db: str) -> AsyncIterator[Directory]:
    """The actors and store as `serve` runs them, projections included."""
    with Database(db, Access.WRITE) as database:
        async with running(World(database, Writer(database), builtin())) as node:
            yield node.directory


@asynccontextmanager
async def server_on(db: str, *options: str) -> AsyncIterator[ServerProcess]:
    quiet = ("--rate-limit=0", "--no-shed", "--log-level=warning", *options)
    server = ServerProcess(db, *quiet, env={"SAGWAN_ADMIN_TOKEN": ADMIN_TOKEN})
    with on_core(SERVER_CORE):
        await server.start()
    try:
        yield server
    finally:
        await server.stop()


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def cpu_seconds(pid: int, *, ended_children: bool = False) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11 : 15 if ended_children else 13])) / os.sysconf("SC_CLK_TCK")
