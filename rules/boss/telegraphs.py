"""A pattern laid out in time and on the ground. What is shown here is what the room will strike."""

from collections.abc import Iterator

from events.boss import Area, Habit, Reaimed, Strike, Telegraphed
from events.shapes import Line
from rules.boss.state import Boss
from rules.boss.turn import Turn
from rules.combat.clock import TICK_MS
from rules.combat.geometry import RIGHT, Point, distance, kept_in, resized, shifted, way
from rules.combat.numbers import clamp, percent
from rules.combat.state import Body
from rules.content.boss import Charge, Form, Hurl, Pattern, Swing

REAIM_MS = 100


def telegraph(turn: Turn, pattern: Pattern, target: Body, habits: tuple[Habit, ...]) -> None:
    boss = turn.boss
    form, look = turn.sheet.form_of(pattern.id, boss.phase), turn.sheet.phases[boss.phase - 1].look
    spread = turn.roll("windup", 2 * form.variance_ms // TICK_MS + 1) * TICK_MS
    windup_ms = form.windup_ms - form.variance_ms + spread
    areas = tuple(_areas(turn, form, turn.place(target)))
    turn.emit(
        Telegraphed(
            pattern=pattern.id,
            phase=boss.phase,
            windup_ms=windup_ms,
            motion=pattern.motion,
            sound=f"{pattern.sound}_{look.tone}",
            area=areas[0],
            color=look.warning,
            target=target.id,
            tracks_until=turn.t + windup_ms * pattern.track_pct // 100,
            strikes=tuple(_strikes(turn, form, turn.t + windup_ms)),
            areas=areas,
            combo=boss.combo + 1,
            suits=tuple(pattern.weights),
            habits=habits,
            uses_ball=pattern.uses_ball,
        )
    )


def tracks(boss: Boss, attack: Telegraphed, t: int) -> bool:
    return t <= attack.tracks_until and (t - boss.since) % REAIM_MS == 0


def track(turn: Turn, attack: Telegraphed) -> None:
    """Follows the target early in the wind-up, and only while they can see the boss."""
    if not tracks(turn.boss, attack, turn.t):
        return
    target = turn.fight.bodies.get(attack.target)
    if target is not None and target.alive and turn.is_seen_by(target):
        form = turn.sheet.form_of(attack.pattern, attack.phase)
        if (areas := tuple(_areas(turn, form, turn.place(target)))) != attack.areas:
            turn.emit(Reaimed(areas))


def _strikes(turn: Turn, form: Form, at: int) -> Iterator[Strike]:
    damage_pct = turn.sheet.phases[turn.boss.phase - 1].damage_pct
    for blow in form.blows:
        since, damage = at + blow.after_ms, percent(blow.damage, damage_pct)
        if isinstance(blow, Swing):
            yield Strike(blow.part, "swing", since, at := since, damage)
        else:
            at = since + blow.travel_ms
            yield Strike(
                blow.part, "hurl" if isinstance(blow, Hurl) else "charge", since, at, damage
            )


def _areas(turn: Turn, form: Form, target: Point) -> Iterator[Area]:
    stand = turn.here
    aim = way(stand, target) if stand != target else RIGHT

    def along(start: Point, px: int) -> Point:
        """The point at a distance along the aim, kept on the target's screen and in the arena."""
        x, y = shifted(target, kept_in(turn.screen, way(target, shifted(start, resized(aim, px)))))
        return clamp(x, 0, turn.fight.width), clamp(y, 0, turn.fight.height)

    for blow in form.blows:
        match blow:
            case Swing():
                yield Area(blow.shown, *along(stand, blow.ahead), *aim)
            case Hurl():
                yield Area(blow.shown, *along(target, blow.beyond), *aim)
            case Charge():
                end = along(stand, min(blow.shown.length, distance(stand, target) + blow.beyond))
                path = Line(max(1, distance(stand, end)), blow.shown.width)
                yield Area(path, *stand, *way(stand, end))
                stand = end
