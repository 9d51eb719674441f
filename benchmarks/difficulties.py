"""Plays each difficulty of the arena and the boss: `make fights`. Exits 1 if a goal is missed."""

import sys
from collections.abc import Iterator
from statistics import median

from rich.console import Console
from rich.progress import track
from rich.table import Table

from benchmarks.boss_fights import GOAL_S
from sagwan.game.village.content import Difficulty
from tests.support.matches import CONTENT
from tests.support.outings import Outing, grown, ladder, outing

PATIENCE_S = 600
"""Then a bot leaves. The boss has no time limit, so a hero who heals could win at any level."""


def play(row: Difficulty, level: int) -> list[Outing]:
    """A skilled bot plays each of the eight paths alone."""
    return [
        outing(
            row.mode,
            grown(path, level),
            "skilled",
            PATIENCE_S,
            difficulty=row.difficulty,
            seed=100 * row.difficulty + number,
        )
        for number, path in enumerate(CONTENT.advancements)
    ]


def wins(games: list[Outing]) -> list[int]:
    return [game.t // 1000 for game in games if game.match.outcome == "victory"]


def misses_of(row: Difficulty, meant: list[Outing], weak: list[Outing]) -> Iterator[str]:
    if 2 * len(wins(meant)) <= len(meant):
        yield f"level {row.level} does not mostly win"
    # The first boss is set for heroes with no SP spent, and `boss_fights` has its goals.
    if (row.mode, row.difficulty) != ("boss", 1):
        if 2 * len(wins(weak)) >= len(weak):
            yield f"level {row.level // 3} does not mostly lose"
        if row.mode == "boss" and not all(seconds in GOAL_S for seconds in wins(meant)):
            yield "a win did not take two to six minutes"
    for game in meant + weak if row.mode == "boss" else ():
        for verdict in game.audit():
            for breach in verdict.breaches:
                yield f"seed {game.seed} broke principle {verdict.principle}: {breach}"


def main() -> None:
    table = Table("Difficulty", "Level", "Wins", "Median win", "Range", "Wins at a third of it")
    misses = []
    for row in track(ladder("arena") + ladder("boss"), transient=True):
        meant, weak = play(row, row.level), play(row, row.level // 3)
        name, times = f"{row.mode} {row.difficulty}", wins(meant) or [0]
        at_level, below = (f"{len(wins(games))} of {len(games)}" for games in (meant, weak))
        spread = f"{min(times)} to {max(times)} s"
        table.add_row(name, str(row.level), at_level, f"{median(times):.0f} s", spread, below)
        misses += [f"{name}: {miss}" for miss in misses_of(row, meant, weak)]
    Console().print(table)
    sys.exit("\n".join(misses) or 0)


if __name__ == "__main__":
    main()
