"""What the benchmarks share: two cores, fresh stores, and medians of alternating runs."""

import os
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, contextmanager
from functools import cached_property
from itertools import count, cycle, islice
from operator import call
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from actors.directory import Directory
from actors.runtime.world import World
from benchmarks.baseline import RELEASED, TODAY, export, measure
from ops.cluster.programs import Postgres
from ops.content import builtin
from ops.serving.node import running
from ops.serving.server_process import ServerProcess
from persistence.db.database import Access, Database
from persistence.db.writer import Writer

RUNS = 3
ROUNDS = 7
"""Of a comparison. On shared cores a single round's ratio can be a quarter off."""
LATE_S = (0.01, 0.05)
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
    spread: tuple[float, float] = (0, 0)
    gain: float | None = None
    """The ratio to the baseline, where that is not the peer itself."""

    def __str__(self) -> str:
        is_cost = self.unit in ("ms", "µs")
        met = self.ratio <= self.must if is_cost else self.ratio >= self.must
        digits = 0 if self.ours > 100 else 2
        figures = f"{self.ours:>9,.{digits}f} vs {self.theirs:>7,.{digits}f} {self.unit:<3}"
        ratio = "{:>7.2f}× ({:.2f}–{:.2f})".format(self.ratio, *self.spread)
        gain = "" if self.gain is None else f", {self.gain:.2f}× the baseline"
        return f"{self.work:<46}{figures}{ratio}  {'ok' if met else 'SHORT'} ({self.must}×){gain}"


def compare(
    work: str,
    ours: Callable[[], float],
    theirs: Callable[[], float],
    unit: str,
    must: float,
    before: Callable[[], float] | None = None,
) -> Result:
    """Each round measures all, one straight after the other, so that noise hits them alike.

    Every other round goes backwards, so that none always comes in another's wake.
    """
    contenders = (before or (lambda: 0.0), ours, theirs)
    steps = islice(cycle((1, -1)), ROUNDS)
    runs = [[one() for one in contenders[::step]][::step] for step in steps]
    gain = median(now / earlier for earlier, now, _ in runs) if before else None
    return _result(work, [run[1:] for run in runs], unit, must)._replace(gain=gain)


def compare_at_once(
    work: str, ours: Callable[[], float], theirs: Callable[[], float], unit: str, must: float
) -> Result:
    """For the CPU of work that leaves most of a core idle. Both then meet the very same noise."""
    with ThreadPoolExecutor(2) as pool:
        return _result(work, [[*pool.map(call, (ours, theirs))] for _ in range(ROUNDS)], unit, must)


def _result(work: str, runs: list[list[float]], unit: str, must: float) -> Result:
    mine, peers = map(median, zip(*runs, strict=True))
    ratios = [now / peer for now, peer in runs]
    return Result(work, mine, peers, median(ratios), unit, must, (min(ratios), max(ratios)))


@contextmanager
def on_core(*cores: int) -> Iterator[None]:
    """Threads and processes that start meanwhile stay on these cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


class Stores:
    """Makes empty stores. PostgreSQL has its default settings, and the load's core."""

    KINDS = ("SQLite", "PostgreSQL")

    def __init__(self, folder: Path, postgres: Postgres, commit: str = RELEASED) -> None:
        self._folder, self._postgres, self._numbers = folder, postgres, count()
        self._commit = commit

    @cached_property
    def baseline(self) -> Path:
        return export(self._commit, Path(tempfile.mkdtemp(dir=self._folder)))

    def new(self, kind: str = "SQLite") -> str:
        if kind == "SQLite":
            return str(self._folder / f"{next(self._numbers)}.db")
        return self._postgres.new_database()

    def timing(self, tree: Path, kind: str, work: str, *arguments: object) -> Callable[[], float]:
        """Each call does the work on a new store."""

        def run() -> float:
            with on_core(LOAD_CORE, SERVER_CORE):  # The process takes its own core.
                return measure(tree, self.new(kind), work, *arguments)

        return run

    def compare(
        self, name: str, kind: str, work: tuple[Any, ...], peer: Callable[[], float], must: float
    ) -> Result:
        """Today's rate beside a peer's and the baseline's."""
        ours, before = (self.timing(tree, kind, *work) for tree in (TODAY, self.baseline))
        return compare(name, ours, peer, "/s", must, before)


@contextmanager
def stores(baseline: str = RELEASED) -> Iterator[Stores]:
    # Not the system's temporary folder, which may be in memory, where a sync costs nothing.
    folder = tempfile.TemporaryDirectory(dir=Path(__file__).parent, prefix=".stores-")
    with folder, ExitStack() as stack:
        with on_core(LOAD_CORE):
            postgres = stack.enter_context(Postgres())
        yield Stores(Path(folder.name), postgres, baseline)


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


async def metrics_of(url: str) -> dict[str, Any]:
    """By name and the values of any labels, such as `sagwan_projected_commits_total log`."""
    async with aiohttp.request("GET", f"{url}/metrics") as reply:
        families = text_string_to_metric_families(await reply.text())
    samples = (sample for family in families for sample in family.samples)
    return {" ".join([one.name, *one.labels.values()]): one.value for one in samples}


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def cpu_seconds(pid: int, *, ended_children: bool = False) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11 : 15 if ended_children else 13])) / os.sysconf("SC_CLK_TCK")


async def pace_during(server: ServerProcess, work: Awaitable[object]) -> tuple[float, str]:
    """How long the work took, and a line on how late the ticks were meanwhile."""
    before, began_at = await metrics_of(server.url), perf_counter()
    cpu_s = cpu_seconds(server.process.pid)
    await work
    cpu_s = cpu_seconds(server.process.pid) - cpu_s
    took_s, after = perf_counter() - began_at, await metrics_of(server.url)
    buckets = (f"sagwan_tick_lateness_seconds_bucket {bound}" for bound in (*LATE_S, "+Inf"))
    *within, ticks = (after[bucket] - before[bucket] for bucket in buckets)
    late = (
        f"{1 - n / ticks:6.2%} over {s * 1000:g} ms late"
        for s, n in zip(LATE_S, within, strict=True)
    )
    pace = f"{ticks / took_s:5,.0f} ticks/s, {', '.join(late)}"
    return took_s, f"{took_s:5.1f} s, {cpu_s:4.1f} s of CPU  {pace}"
