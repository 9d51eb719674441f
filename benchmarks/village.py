"""What bots earn, and what it buys them: `make village`. Exits 1 if a goal is missed."""

import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement, count, cycle, pairwise
from statistics import mean, median
from typing import NamedTuple

from rules.hero.formulas import level_at
from sagwan.game.village.content import MODES
from tests.support.matches import CONTENT
from tests.support.outings import grown, ladder, outing

PATHS = tuple(CONTENT.advancements)
PRICES = sorted((price, trait.id) for trait in CONTENT.traits.values() for price in trait.prices)
EVERYTHING = sum(price for price, _ in PRICES)
SOME = 3000
"""Gold, of which a novice earns as much in the first hour."""
HOURS, HOURS_PLAYED, BREAK_S = 20, 5, 15
"""A career is played for a while, and goes on at the rate of its last two hours."""

Goals = Iterator[tuple[str, bool]]
"""Each goal in words, and whether it is met."""


class Result(NamedTuple):
    won: bool
    seconds: float
    gold: int
    xp: int


def bought(gold: int) -> Counter[str]:
    """The ranks of a player who always buys the cheapest."""
    ranks = Counter()
    for price, trait in PRICES:
        if (gold := gold - price) >= 0:
            ranks[trait] += 1
    return ranks


@cache
def play(
    mode: str,
    bot: str,
    seed: int,
    path: str,
    level: int,
    difficulty: int = 1,
    gold: int = 0,
    seconds: int = 900,
) -> Result:
    options = {"difficulty": difficulty, "traits": bought(gold), "seed": seed}
    game = outing(mode, grown(path, level), bot, seconds, **options)
    return Result(game.match.outcome == "victory", game.t / 1000, game.gold, game.xp)


def sample(
    mode: str,
    bot: str,
    size: int,
    level: int = 1,
    difficulty: int = 1,
    gold: int = 0,
    seconds: int = 900,
) -> list[Result]:
    """Seeds from 1, and the paths in turn."""
    plans = zip(range(1, size + 1), cycle(PATHS), strict=False)
    return [play(mode, bot, *plan, level, difficulty, gold, seconds) for plan in plans]


def rate(results: list[Result]) -> float:
    """Gold a minute."""
    return 60 * sum(one.gold for one in results) / sum(one.seconds for one in results)


def wins(results: list[Result]) -> str:
    return f"{sum(one.won for one in results)} of {len(results)}"


def first_gold() -> Goals:
    price = PRICES[0][0]
    pays = sorted(one.gold for one in sample("survivor", "novice", 100, seconds=60))
    pairs = [sum(pair) for pair in combinations_with_replacement(pays, 2)]
    once, twice = (mean(gold >= price for gold in golds) for golds in (pays, pairs))
    print(f"A novice's first minute pays {pays[0]} to {pays[-1]}, median {median(pays):g}")
    print(f"A trait at {price}: {once:.1%} after one run, {twice:.1%} after two")
    yield "most novices afford a trait after one run", once > 0.5
    yield "99% of novices afford a trait after two runs", twice >= 0.99
    for level in (1, 15):
        pays = [one.gold for one in sample("boss", "novice", 8, level) if not one.won]
        print(f"A novice of level {level} who loses to the boss earns {min(pays)} to {max(pays)}")
        paid = min(pays) > CONTENT.rewards["boss"].defeat
        yield f"a novice of level {level} is paid for hurting the boss", paid


def traits() -> Goals:
    lengths = []
    for gold in (0, SOME, EVERYTHING):
        runs = sample("survivor", "novice", 16, gold=gold)
        lengths.append(mean(seconds := [run.seconds for run in runs]))
        print(
            f"Novices with {gold:,} in traits last {lengths[-1]:.0f} s,"
            f" median {median(seconds):.0f} s, and win {wins(runs)}"
        )
    yield "traits make novices last longer", all(a < b for a, b in pairwise(lengths))
    last = ladder("survivor")[-1].difficulty
    bare, full = (sample("survivor", "skilled", 8, 1, last, gold) for gold in (0, EVERYTHING))
    print(f"Skilled bots win survivor {last}: {wins(bare)} with no traits, {wins(full)} with all")
    won = [sum(run.won for run in runs) for runs in (bare, full)]
    yield "the last difficulty needs traits, and is not safe with all", won[0] < won[1] < len(full)


def rates() -> Goals:
    print("Gold a minute: skilled, idle, leaving after 30 s")
    for end, gold in ((0, 0), (-1, EVERYTHING)):
        earned = []
        for row in (ladder(mode)[end] for mode in MODES):
            terms = 8, row.level, row.difficulty, gold
            skilled, idle = (rate(sample(row.mode, bot, *terms)) for bot in ("skilled", "idle"))
            leaving = rate(sample(row.mode, "skilled", *terms, seconds=30))
            name = f"{row.mode} {row.difficulty}"
            print(f"  {name}: {skilled:.0f}, {idle:.0f}, {leaving:.0f}")
            yield f"idling pays under two thirds in {name}", idle < skilled * 2 / 3
            yield f"leaving pays under two thirds in {name}", leaving < skilled * 2 / 3
            earned.append(skilled)
        yield "no mode pays 1.5 times what another does", max(earned) < 1.5 * min(earned)
    # The boss alone has no timetable, so a strong hero can win it many times in a minute or two.
    easy = rate(sample("boss", "skilled", 8, CONTENT.progression.level_cap))
    print(f"  boss 1 at the level cap: {easy:.0f}")
    yield "the last boss pays better than the first", easy < earned[MODES.index("boss")]
    hours = EVERYTHING / max(earned) / 60
    print(f"All traits cost {EVERYTHING:,}, which is {hours:.0f} hours at the best rate")
    yield f"not even the best rate buys everything in {HOURS} hours", hours > HOURS


def career(bot: str) -> Iterator[tuple[float, int, int]]:
    """One ranger gives each mode a third of the time, a step harder after a win and else easier."""
    gold, xp, spent, steps = 0, 0, dict.fromkeys(MODES, 0), dict.fromkeys(MODES, 1)
    for seed in count(1):
        mode, level = min(spent, key=spent.get), level_at(xp, CONTENT.progression)
        result = play(mode, bot, seed, "ranger", level, steps[mode], gold)
        gold, xp = gold + result.gold, xp + result.xp
        spent[mode] += result.seconds + BREAK_S
        steps[mode] = min(max(steps[mode] + (1 if result.won else -1), 1), len(ladder(mode)))
        yield sum(spent.values()) / 3600, gold, level_at(xp, CONTENT.progression)


def careers() -> Goals:
    for bot in ("novice", "skilled"):
        matches, marks = career(bot), []
        for hour in range(1, HOURS_PLAYED + 1):
            marks.append(next(mark for mark in matches if mark[0] >= hour))
        (then, before, _), (now, gold, _) = marks[-3], marks[-1]
        hourly = (gold - before) / (now - then)
        final = round(gold + hourly * (HOURS - now))
        print(f"A {bot} career, by the hour:")
        for hour, (_, gold, level) in enumerate(marks, 1):
            print(f"  {hour}: level {level}, {gold:,} gold, {bought(gold).total()} ranks")
        print(f"  {HOURS}: {final:,} gold, {bought(final).total()} of {len(PRICES)} ranks")
        yield f"a {bot} has ranks left to buy after {HOURS} hours", final < EVERYTHING


def main() -> None:
    goals = [goal for part in (first_gold, traits, rates, careers) for goal in part()]
    sys.exit("\n".join(f"Missed: {goal}" for goal, met in goals if not met) or 0)


if __name__ == "__main__":
    main()
