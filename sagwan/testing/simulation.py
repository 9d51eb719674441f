"""The fault simulator, aimed at a studio's own commands and invariants."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from events.base import Event, name_of
from rules.features.app import App
from sagwan.testing.bot import Bot
from sagwan.testing.content import content_of
from sagwan.testing.history import History
from sagwan.testing.simulator.checks import parked_letters
from sagwan.testing.simulator.store import scratch_disk
from sagwan.testing.simulator.storm import Storm, run_seed
from sagwan_client import Refused

TURNS_A_SECOND = 3


def simulate(
    app: App,
    play: Callable[[Bot], Awaitable[object]],
    invariants: Sequence[Callable[[History], bool | None]] = (),
    *,
    seeds: int | Iterable[int] = 10,
    nodes: int = 1,
    players: int = 4,
    content: Any = None,
    recovery_s: float = 300,
    log: bool = False,
) -> Counter[str]:
    """Plays under faults from each seed, and raises `AssertionError` for the first that fails.

    `play` is one turn of one player, and a refusal ends it. Each invariant asserts what must hold
    once all has come to rest, which may take `recovery_s`. A number of `seeds` counts from 1.
    Returns how often each fault struck, each event was stored and each refusal's code was given.
    """
    __tracebackhide__ = True  # pytest then shows the studio's test, and not this function.
    chosen = range(1, seeds + 1) if isinstance(seeds, int) else list(seeds)
    if not chosen or nodes < 1 or players < 1:
        raise ValueError("a simulation needs at least one seed, one node and one player")

    class Simulation(Storm):
        def __init__(self, seed: int) -> None:
            super().__init__(disk, seed, nodes, contents)
            self.recovery_s = recovery_s
            self.players = [Bot(self, f"player {number}") for number in range(players)]

        async def live(self, player: Bot) -> None:
            await player.client.connect()
            while self.weather.stormy:
                with suppress(Refused):
                    await play(player)
                await asyncio.sleep(player.rng.expovariate(TURNS_A_SECOND))

        def problems(self, history: History) -> Iterator[str]:
            yield from super().problems(history)
            yield from (f"a letter is parked: {letter}" for letter in parked_letters(history))
            for invariant in invariants:
                name = getattr(invariant, "__name__", repr(invariant))
                try:
                    if invariant(history) is False:
                        yield f"{name} does not hold"
                except Exception as error:
                    self.errors.append(error)
                    yield f"{name} does not hold: {type(error).__name__}: {error}"

        def counts(self, history: History) -> Counter[str]:
            events = Counter(name_of(event) for _, event in history.events(Event))
            codes = Counter(code for _, code in self.witness.refusals.values())
            return super().counts(history) + events + codes

    counts, contents = Counter[str](), [content_of(app, content)]
    with scratch_disk(app) as disk:
        for seed in chosen:
            report = run_seed(disk, partial(Simulation, seed), log=log)
            if report.problems:
                raise AssertionError(str(report)) from report.error
            counts += report.counts
    return counts
