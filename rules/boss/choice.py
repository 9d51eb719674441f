"""Which pattern comes next: distance picks a group, and habits and history weigh what is in it."""

from collections.abc import Sequence

from events.boss import Band, Habit
from rules.boss.turn import Turn
from rules.combat.numbers import percent
from rules.content.boss import Pattern


def choose(turn: Turn, band: Band, habits: Sequence[Habit]) -> Pattern | None:
    """None if there is nothing that it should do now, which ends a combo."""
    usable = [turn.sheet.patterns[id] for id in turn.sheet.forms_in(turn.boss.phase)]
    usable = [pattern for pattern in usable if _is_usable(turn, pattern)]
    if turn.boss.stance == "changing":
        # A phase opens with what is new in it. Left to the dice, that might never be seen.
        usable = [one for one in usable if one.id in turn.sheet.new_in(turn.boss.phase)] or usable
    as_expected = turn.roll("group", 100) < turn.sheet.choice.expected_pct
    group = [pattern for pattern in usable if (band in pattern.weights) == as_expected]
    if not group and turn.boss.combo:
        return None
    group = group or usable
    weights = [weight_of(turn, pattern, band, habits) for pattern in group]
    if not any(weights):
        weights = [1] * len(group)
    lot = turn.roll("pattern", sum(weights) or 1)
    for pattern, weight in zip(group, weights, strict=True):
        if (lot := lot - weight) < 0:
            return pattern
    return None


def weight_of(turn: Turn, pattern: Pattern, band: Band, habits: Sequence[Habit]) -> int:
    """A pattern's weight, in hundredths. At a distance that it does not list, its lowest one."""
    weight = pattern.weights.get(band, min(pattern.weights.values(), default=0))
    shifts = [pattern.habit_pct.get(habit, 100) for habit in habits]
    if turn.boss.recent[-1:] == (pattern.id,):
        shifts.append(turn.sheet.choice.repeat_pct)
    return percent(100 * weight, *shifts)


def _is_usable(turn: Turn, pattern: Pattern) -> bool:
    lacks_ball = pattern.uses_ball and turn.lair.ball is not None
    return not lacks_ball and turn.boss.recent != (pattern.id, pattern.id)
