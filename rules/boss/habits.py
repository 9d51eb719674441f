"""How the boss reads the players."""

from events.boss import Band, Habit, Noticed, Stride
from rules.boss.turn import Turn
from rules.combat.geometry import distance, way
from rules.combat.state import Body


def band_at(gap: int, close_px: int, mid_px: int) -> Band:
    return "close" if gap <= close_px else "mid" if gap <= mid_px else "far"


def band_of(turn: Turn, hero: Body) -> Band:
    choice = turn.sheet.choice
    return band_at(distance(turn.here, turn.place(hero)), choice.close_px, choice.mid_px)


def glance(turn: Turn) -> None:
    if turn.t % turn.sheet.choice.glance_ms:
        return
    for hero in turn.heroes:
        band, stride = band_of(turn, hero), _stride_of(turn, hero)
        known = turn.boss.readings.get(hero.id)
        if known is None or (known.band, known.stride) != (band, stride):
            turn.emit(Noticed(hero.id, band, stride))


def habits_of(turn: Turn, hero: Body) -> tuple[Habit, ...]:
    reading, choice = turn.boss.readings.get(hero.id), turn.sheet.choice
    if reading is None:
        return ()
    habits: list[Habit] = [reading.stride]
    keeps_away = reading.stride == "fleeing" and reading.band != "close"
    if keeps_away and turn.t - reading.stride_since >= choice.kiting_ms:
        habits.append("kiting")
    if reading.band == "mid" and turn.t - reading.band_since >= choice.camping_ms:
        habits.append("camping")
    return tuple(habits)


def _stride_of(turn: Turn, hero: Body) -> Stride:
    """Goes by the held direction, so that being pulled is not approaching. Circling is fleeing."""
    if hero.heading == (0, 0):
        return "standing"
    x, y = to_boss = way(turn.place(hero), turn.here)
    along = x * hero.heading[0] + y * hero.heading[1]
    within_60_degrees = 2 * along > distance((0, 0), to_boss) * distance((0, 0), hero.heading)
    return "approaching" if within_60_degrees else "fleeing"
