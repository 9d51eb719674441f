"""Plays and audits 200 seeded boss fights in memory: `make fights`. Exits 1 if a goal is missed."""

import sys
from statistics import median
from typing import NamedTuple

from rich.console import Console
from rich.progress import track
from rich.table import Table

from rules.audit import Verdict
from tests.support.lair import BossFight
from tests.support.matches import CLASSES, party

GOAL_S = range(120, 361)


class Result(NamedTuple):
    classes: tuple[str, ...]
    bot: str
    won: bool
    seconds: int
    verdicts: list[Verdict]


def plans() -> list[tuple[tuple[str, ...], str]]:
    """Each class alone, 8 times skilled and 4 times as a novice, then 56 parties of two to four."""
    solos = [((kind,), bot) for kind in CLASSES for bot in ["skilled"] * 8 + ["novice"] * 4]
    parties = [
        (tuple(CLASSES[(n // 3 + 5 * seat) % len(CLASSES)] for seat in range(2 + n % 3)), bot)
        for n, bot in enumerate((["skilled"] * 3 + ["novice"]) * 14)
    ]
    return solos + parties


def play(seed: int, classes: tuple[str, ...], bot: str) -> Result:
    fight = BossFight(party(*classes), seed=seed)
    won = fight.play(bot) == "victory"
    return Result(classes, bot, won, fight.t // 1000, fight.audit())


def row(label: str, results: list[Result]) -> tuple[str, ...]:
    skilled, novice = ([r for r in results if r.bot == bot] for bot in ("skilled", "novice"))
    times = [r.seconds for r in skilled if r.won]
    wins = (f"{sum(r.won for r in some)} of {len(some)}" for some in (skilled, novice))
    return label, *wins, f"{median(times):.0f} s" if times else ""


def meets_goal(results: list[Result], kind: str) -> bool:
    skilled = [r for r in results if r.classes == (kind,) and r.bot == "skilled"]
    return 2 * sum(r.won and r.seconds in GOAL_S for r in skilled) > len(skilled)


def figures(results: list[Result], name: str) -> list[float]:
    found = (verdict.figures.get(name) for r in results for verdict in r.verdicts)
    return [figure for figure in found if figure is not None]


def main() -> None:
    results = [play(seed, *plan) for seed, plan in enumerate(track(plans(), transient=True), 1)]
    table = Table("Level 15", "Skilled wins", "Novice wins", "Median skilled win")
    for kind in CLASSES:
        table.add_row(*row(kind, [r for r in results if r.classes == (kind,)]))
    for size in (2, 3, 4):
        table.add_row(*row(f"party of {size}", [r for r in results if len(r.classes) == size]))
    Console().print(table)
    for name, pick in {
        "shortestWindupMs": min,
        "longestRepeat": max,
        "largestHitPct": max,
        "shortestOpeningMs": min,
        "longestFetchMs": max,
        "expectedPct": median,
    }.items():
        print(f"{pick.__name__} {name}: {pick(figures(results, name)):g}")

    misses = [
        f"seed {seed} broke principle {verdict.principle}: {'; '.join(verdict.breaches)}"
        for seed, result in enumerate(results, 1)
        for verdict in result.verdicts
        if not verdict.fair
    ]
    print(f"{sum(all(v.fair for v in r.verdicts) for r in results)} of {len(results)} were fair")
    misses += [
        f"{kind} does not mostly win in two to six minutes"
        for kind in CLASSES
        if not meets_goal(results, kind)
    ]
    novices = [r.won for r in results if r.bot == "novice" and len(r.classes) == 1]
    if 2 * sum(novices) >= len(novices):
        misses.append("novices do not mostly lose")
    sys.exit("\n".join(misses) or 0)


if __name__ == "__main__":
    main()
