"""A whole server in the test's own process, on a virtual clock that moves only inside a call."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from contextlib import ExitStack, closing
from random import Random
from typing import Any, Self, TypeVar

from persistence.projector.running import caught_up
from rules.features.app import App
from rules.features.feature import Feature
from rules.features.messages import Command, Control, Correction
from sagwan.testing.bot import Bot
from sagwan.testing.content import content_of
from sagwan.testing.history import History
from sagwan.testing.simulator.site import Site, virtual_loop
from sagwan.testing.simulator.store import scratch_disk
from sagwan.testing.simulator.weather import Weather
from sagwan_client import Commit, Refused, Room

T = TypeVar("T")

PATIENCE_S = 60
"""How long, on the virtual clock, a call may wait for its answer."""
STEP_S = 0.05
SETTLE_STEPS = 20


class Game:
    """Use it in a `with` block, in a test that is not `async`.

    Each call returns once its letters have arrived and the clients have heard of them. An
    exception in a feature's code comes out of the call during which the server met it.
    """

    def __init__(self, app: App, *, content: Any = None, seed: int = 0) -> None:
        async def open_site() -> Site:
            calm = Weather(Random(seed))
            calm.stormy = False
            return Site(disk, calm, [content_of(app, content)], nodes=1)

        self._players: dict[str, Player] = {}
        with ExitStack() as stack:
            disk = stack.enter_context(scratch_disk(app))
            self._runner = stack.enter_context(virtual_loop())
            self._site = self._runner.run(open_site())
            stack.callback(lambda: self._runner.run(self._site.close()))
            [self._machine] = self._site.machines.values()
            self._staff = Bot(self._site, "staff", PATIENCE_S).staff
            self._run(self._until_ready())
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with closing(self):
            if failure is None:
                History(self._site.disk)  # It raises for a state that does not fit its type.

    def close(self) -> None:
        self._cleanup.close()

    # Players.

    def player(self, name: str) -> "Player":
        """Logs in as a guest. The same name gives the same player."""
        if name not in self._players:
            bot = Bot(self._site, name, PATIENCE_S)
            self._run(bot.client.connect())
            self._players[name] = Player(bot, self._run)
        return self._players[name]

    def race(self, *sends: tuple["Player", Command]) -> list[dict[str, Any] | Refused]:
        """Sends the commands at the same moment, and returns the ack or the refusal of each."""

        async def send(player: Player, command: Command) -> dict[str, Any] | Refused:
            try:
                return await player._bot.send(command)
            except Refused as refused:
                return refused

        async def send_all() -> list[dict[str, Any] | Refused]:
            return await asyncio.gather(*(send(*one) for one in sends))

        return self._run(send_all())

    # Time.

    @property
    def now(self) -> int:
        """Wall time in ms."""
        return self._site.now_ms()

    def advance(self, seconds: float) -> None:
        """Lives through the time, with every tick and timer."""
        self._run(asyncio.sleep(seconds))

    def skip(self, seconds: float) -> None:
        """Sets the wall clock ahead, which is quick also for a year. Timers that are due by then
        run late, as after downtime, and no match moves by it."""
        self._site.skipped_ms += round(seconds * 1000)
        self.advance(2 * self._site.timings.sweep_s)

    # Failures.

    def kill(self) -> None:
        """As SIGKILL would. The server stays down until `restart`."""

        async def kill() -> None:
            self._machine.is_on.clear()
            self._machine.server.kill()

        self._run(kill())

    def restart(self) -> None:
        """Kills the server if it runs, and returns once all players are on a new one."""
        self.kill()
        self._machine.is_on.set()
        self._run(self._until_ready())

    def kill_after(self, steps: int) -> None:
        """Lets the server take this many more steps of its loop. A new one then starts by itself,
        and players send again what was not answered."""
        server = self._machine.server
        server.process.after_steps(steps, server.kill)

    @property
    def restarts(self) -> int:
        return len(self._machine.lives) - 1

    # Staff and analysts.

    def staff(self, path: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        """Calls a staff route as an admin: with POST if there is a body, and otherwise GET."""
        return self._run(self._staff.call(path, body))

    def correct(self, feature: Feature, id: str, correction: Correction) -> dict[str, Any]:
        return self._run(self._staff.correct(feature, id, correction))

    def erase(self, player: "Player") -> None:
        self.staff(f"/v1/staff/players/{player.id}/erase", {})
        self._players = {name: one for name, one in self._players.items() if one is not player}

    def sql(self, query: str, **values: object) -> list[dict[str, Any]]:
        """Waits for the projections to catch up. Each `:name` is one of the `values`."""
        self._run(caught_up(self._site.disk.database))
        return self.history.sql(query, **values)

    @property
    def history(self) -> History:
        """The log as it is now, with the state of every stream."""
        return History(self._site.disk)

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        async def settled() -> T:
            try:
                return await work
            finally:
                await self._settle()

        async def until_it_fails() -> T:
            task = asyncio.create_task(settled())
            failure = asyncio.create_task(site.has_failed.wait())
            await asyncio.wait([task, failure], return_when=asyncio.FIRST_COMPLETED)
            failure.cancel()
            site.has_failed.clear()
            errors, objections = site.errors, site.witness.objections
            site.errors, site.witness.objections = [], []
            if objections:
                task.cancel()
                raise errors[0] if errors else AssertionError("\n".join(objections))
            return task.result()

        site = self._site
        with site.watching_logs():
            return self._runner.run(until_it_fails())

    async def _settle(self) -> None:
        """Until nothing is written but the ticks of matches, for at most a second."""
        before = None
        for _ in range(SETTLE_STEPS):
            if self._machine.is_on.is_set() and not self._site.is_ready:
                await self._until_ready()
            heads = self._site.disk.heads.items()
            now = {stream: version for stream, version in heads if not self._ticks(stream)}
            if now == before:
                return
            before = now
            await asyncio.sleep(STEP_S)

    def _ticks(self, stream: str) -> bool:
        return stream.startswith("room-") or self._site.app.is_companion(stream)

    async def _until_ready(self) -> None:
        clients = [player._bot.client for player in self._players.values()]
        async with asyncio.timeout(PATIENCE_S):
            await asyncio.sleep(STEP_S)  # For the clients to notice a kill.
            while not (self._site.is_ready and all(one.connected for one in clients)):  # noqa: ASYNC110 (the clock is virtual)
                await asyncio.sleep(STEP_S)


class Player:
    """The real Python client. What it gets from the server is JSON, as any client does."""

    def __init__(self, bot: Bot, run: Callable[[Coroutine[Any, Any, Any]], Any]) -> None:
        self._bot, self._run = bot, run

    @property
    def id(self) -> str:
        return self._bot.id

    @property
    def views(self) -> Mapping[str, Any]:
        """By stream, of those that the player follows."""
        return self._bot.views

    @property
    def room(self) -> Room | None:
        return self._bot.room

    def send(self, command: Command | str, /, **fields: Any) -> dict[str, Any]:
        """Returns the ack, or raises `Refused`. A string is a `type`, with its JSON fields."""
        ack: dict[str, Any] = self._run(self._bot.send(command, **fields))
        return ack

    def press(self, control: Control) -> None:
        async def press() -> None:
            self._bot.press(control)

        self._run(press())

    def events(self) -> list[dict[str, Any]]:
        """Those that the player has been sent since the last call, from at most 4,096 messages."""

        async def read() -> list[dict[str, Any]]:
            feed = self._bot.client.feed
            news = [await anext(feed) for _ in range(len(feed))]
            return [event for one in news if isinstance(one, Commit) for event in one.events]

        events: list[dict[str, Any]] = self._run(read())
        return events
