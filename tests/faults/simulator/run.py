"""One seed: a storm of faults over real play, then calm, then the checks."""

import asyncio
import logging
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from random import Random

import pykka
import structlog

from actors.runtime.upkeep import SILENCE_S
from persistence.errors import Damaged
from persistence.projector.running import catch_up
from tests.faults.simulator.broker import Broker
from tests.faults.simulator.checks import History, problems_in
from tests.faults.simulator.defects import Defects
from tests.faults.simulator.machines import LIMITS, TIMINGS, Machine
from tests.faults.simulator.network import Network
from tests.faults.simulator.players import NEVER_S, Player
from tests.faults.simulator.processes import ProcessLoop, outside
from tests.faults.simulator.weather import Weather
from tests.faults.simulator.witness import Witness
from tests.support.short_content import short_content

STRIKES = ("kill", "kill", "kill", "drain", "store outage", "store hang", "clock jump")
DEFECTS = ("bad letter", "letter to nobody", "failing tick", "older release")
CLUSTER_STRIKES = (
    "pause",
    "pause",
    "pause",
    "drain",
    "bus outage",
    "frozen broker",
    "split brokers",
)
STORM_S = 10
RECOVERY_S = 90
"""After the storm, every call must be answered and every match must end within this."""
QUIET_S = 6
"""Nothing may be written for this long: more than any delay that the storm left behind."""


@dataclass(frozen=True)
class Report:
    seed: int
    nodes: int
    problems: list[str]
    counts: Counter
    fingerprint: str
    """Of every frame that a server sent, and when."""

    def __str__(self):
        again = f'make faults ARGS="--first {self.seed} --seeds 1 --nodes {self.nodes} --log"'
        shown = "".join(f"\n  {problem}" for problem in self.problems[:5])
        return f"Seed {self.seed} failed:{shown}\nRepeat it with: {again}"


class Site:
    def __init__(self, seed, nodes, chances, disk):
        self.weather = weather = Weather(Random(seed), chances)
        # A regular sync would hide a feed that has stalled, so half the seeds have none.
        self.limits = replace(LIMITS, sync_s=weather.rng.choice((3, NEVER_S)))
        self.contents = short_content(), short_content(xp_per_enemy=35)
        self.disk, self.broker = disk, Broker(weather)
        self.witness = Witness(self.disk)
        self.machines = {f"node{number}": Machine(self) for number in range(nodes)}
        self.urls = [f"http://{name}" for name in self.machines]
        self.network = Network(weather, self.witness, self.machines, LIMITS.silence_s)
        self.defects, self._goes_back = Defects(self), seed % 5 == 0
        party = ("arena", "boss")[seed % 2]
        modes = [party] * weather.rng.randint(2, 3) + ["survivor"] * (seed % 3 == 0)
        self.players = [Player(self, number, mode) for number, mode in enumerate(modes)]

    async def play(self):
        supervisors = [asyncio.create_task(each.supervise()) for each in self.machines.values()]
        lives = asyncio.gather(*(player.live() for player in self.players))
        await self._storm()
        try:
            async with asyncio.timeout(RECOVERY_S):
                await lives
                await self._quiet()
        except TimeoutError:
            self.witness.expect(False, "play has not come to rest, or a node is not ready again")
        for task in (*supervisors, *(player.flying for player in self.players)):
            if task is not None and task.done():
                task.result()

    async def _storm(self):
        rng, loop = self.weather.rng, asyncio.get_running_loop()
        between_s = rng.choice((1, 2, 4, 8))
        for defect in rng.sample(DEFECTS, rng.choice((0, 1, 2))):
            outside(rng.uniform(1, STORM_S - 1), self._show, defect)
        if self._goes_back:
            outside(rng.uniform(2, STORM_S - 3), self._lose_the_standby)
        while (pause_s := rng.expovariate(1 / between_s)) < STORM_S - loop.time():
            await asyncio.sleep(pause_s)
            self._strike(rng.choice(list(self.machines.values())).server)
        await asyncio.sleep(STORM_S - loop.time())
        self.weather.stormy = False

    def _strike(self, server):
        rng, in_cluster = self.weather.rng, len(self.machines) > 1
        fault = rng.choice(STRIKES + CLUSTER_STRIKES * in_cluster)
        # A client whose very first token is refused stops, as it would for a wrong one.
        if fault == "clock jump" and not all(player.pilot for player in self.players):
            return
        self.weather.struck[fault] += 1
        match fault:
            case "kill":
                server.process.after_steps(rng.randrange(100), server.kill)
            case "pause":
                server.process.after_steps(rng.randrange(100), partial(self._pause, server))
            case "drain":
                server.drain()
            case "store outage":
                server.database.reachable = False
                self.disk.reconnect()
                self._heal_later(server)
            case "store hang":
                server.database.hang(rng.uniform(0.1, 1.5 * SILENCE_S))
            case "bus outage":
                server.bus.reachable = False
                self._heal_later(server)
            case "frozen broker":
                frozen = rng.choice(([server.machine], self.machines.values()))
                self.broker.freeze(frozen, rng.uniform(0.1, 2 * TIMINGS.lease_s))
                if rng.random() < 0.5:  # Its clients resend elsewhere what the broker still holds.
                    outside(rng.uniform(0.1, 1), server.cut_connections)
            case "split brokers":
                self.broker.split([server.machine], rng.uniform(0.1, 3 * TIMINGS.lease_s))
            case "clock jump":
                server.machine.jump_a_day_ahead(rng.uniform(0.01, 1))

    def _show(self, defect):
        self.weather.struck[defect] += 1
        match defect:
            case "bad letter":
                self.defects.post_a_bad_letter()
            case "letter to nobody":
                self.defects.post_a_letter_to_nobody()
            case "failing tick":
                self.defects.break_a_tick()
            case "older release":
                self.defects.run_an_older_release(self.weather.rng.uniform(0.1, 3))

    def _lose_the_standby(self):
        """It gets nothing more, and is promoted a little later."""

        def promote(standby):
            self.weather.struck["store went back"] += 1
            self.disk.go_back_to(standby)
            standby.close()

        if all(player.pilot for player in self.players):  # Their script needs their first hero.
            outside(self.weather.rng.uniform(0.05, 2.5), promote, self.disk.copy())

    def _pause(self, server):
        server.process.freeze()
        self._heal_later(server)

    def _heal_later(self, server):
        outside(self.weather.rng.uniform(0.1, 2 * TIMINGS.lease_s), server.heal)

    async def _quiet(self):
        heads, quiet_s = None, 0
        while quiet_s < QUIET_S:
            all_are_ready = all(machine.server.is_ready for machine in self.machines.values())
            quiet_s = quiet_s + 1 if all_are_ready and heads == self.disk.heads else 0
            heads = dict(self.disk.heads)
            await asyncio.sleep(1)

    async def judge(self):
        for machine in self.machines.values():
            machine.server.process.freeze()
        await catch_up(self.disk.database)
        try:
            history = History(self.disk)
        except Damaged as damage:  # Nothing more can be judged against such a log.
            return [*self.witness.objections, str(damage)], self.weather.struck
        return problems_in(self, history), self.weather.struck + history.counts(self.witness)

    async def bury(self):
        """Only now may the dead clean up, so that they can be collected."""
        servers = [life for machine in self.machines.values() for life in machine.lives]
        while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in tasks:
                task.cancel()
            for server in servers:
                server.database.reachable = False
                server.process.thaw()
            await asyncio.sleep(0)


def simulate(disk, seed, nodes=1, *, chances=None, log=False):
    """It wipes the disk first, and leaves its store there."""

    async def main():
        site = Site(seed, nodes, chances, disk)
        site.witness.aloud = log
        asyncio.get_running_loop().set_exception_handler(
            lambda _, told: site.witness.expect(
                False, f"{told['message']}: {told.get('exception')!r}"
            )
        )
        try:
            with _watching_logs(site, log), ExitStack() as stack:
                site.defects.plant(stack)
                try:
                    await site.play()
                except Exception as error:
                    site.witness.expect(False, f"a client failed: {error!r}")
                    if log:
                        logging.exception("a client failed")
                problems, counts = await site.judge()
            return Report(seed, nodes, problems, counts, site.witness.transcript.hexdigest())
        finally:
            await site.bury()

    disk.wipe()
    before, actors_before = structlog.get_config(), set(pykka.ActorRegistry.get_all())
    structlog.configure(processors=[_drop])
    try:
        with asyncio.Runner(loop_factory=ProcessLoop) as runner:
            return runner.run(main())
    finally:
        structlog.configure(**before)
        for ref in set(pykka.ActorRegistry.get_all()) - actors_before:
            pykka.ActorRegistry.unregister(ref)


@contextmanager
def _watching_logs(site, shown):
    """A fault may be logged, but an exception that nobody expected is a bug."""

    def watch(_logger, level, entry):
        error = entry.get("exc_info")
        error = sys.exception() if error is True else error
        expected = not error or site.defects.explain(error)
        site.witness.expect(expected, f"{entry['event']}: {error!r}")
        false_alarm = entry["event"] == "acked commits were lost" and not site.disk.went_back
        site.witness.expect(not false_alarm, f"{entry.get('stream')} was reported as lost")
        if not shown:
            raise structlog.DropEvent
        return entry | {"timestamp": f"{asyncio.get_running_loop().time():8.3f}", "level": level}

    show = structlog.dev.ConsoleRenderer(False, exception_formatter=structlog.dev.plain_traceback)
    structlog.configure(
        processors=[watch, show],
        wrapper_class=structlog.make_filtering_bound_logger("debug"),
        logger_factory=structlog.PrintLoggerFactory(),
    )
    try:
        yield
    finally:
        structlog.configure(processors=[_drop])


def _drop(*_):
    raise structlog.DropEvent
