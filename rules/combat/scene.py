"""The working copy of a fight in which one decision is made."""

from collections.abc import Iterable
from typing import Any, Generic

from events.base import Event
from events.shapes import Shape
from rules.combat.fold import apply, fork
from rules.combat.geometry import Point, distance_squared, touches
from rules.combat.mode import Mode
from rules.combat.numbers import clamp, die
from rules.combat.state import Body, Fight, Motion, P
from rules.content import Content


class Scene(Generic[P]):
    """Rules read `fight` and call `emit`. They have no other way to change anything.

    Each event is folded in at once, so the next rule sees it: a second arrow finds its target
    already dead. A `Body` is frozen, so look it up again after emitting something about it.
    """

    def __init__(
        self, fight: Fight[P], mode: Mode[P, "Scene[P]"], t: int, content: Content
    ) -> None:
        self.fight = fork(fight)
        self.bodies = self.fight.bodies
        self.mode = mode
        self.t = t
        self.content = content
        self.events: list[Event] = []
        self._draws: dict[str, int] = {}
        self._places: dict[str, tuple[Motion, Point]] = {}

    def emit(self, event: Event) -> None:
        self.events.append(event)
        apply(self.fight, event, self.t)
        self.fight.progress = self.mode.evolve(self.fight.progress, event, self.t)

    def roll(self, purpose: str, sides: int) -> int:
        """From 0 to `sides` - 1. Each purpose counts its own draws, so none shifts another's."""
        draw = self._draws[purpose] = self._draws.get(purpose, -1) + 1
        return die(self.fight.seed, self.t, purpose, draw, sides)

    def chance(self, purpose: str, pct: int) -> bool:
        return self.roll(purpose, 100) < pct

    def living(self, body_id: str) -> Body | None:
        body = self.bodies.get(body_id)
        return body if body is not None and body.hp > 0 else None

    def place(self, body: Body) -> Point:
        known = self._places.get(body.id)
        if known is None or known[0] is not body.motion:
            known = self._places[body.id] = body.motion, body.motion.place(self.t)
        return known[1]

    def on_map(self, point: Point) -> Point:
        return clamp(point[0], 0, self.fight.width), clamp(point[1], 0, self.fight.height)

    def within(
        self, bodies: Iterable[Body], shape: Shape, origin: Point, facing: Point = (0, 0)
    ) -> list[Body]:
        return [b for b in bodies if touches(shape, origin, facing, self.place(b), b.build.radius)]

    def nearest(self, bodies: Iterable[Body], to: Point, reach: int | None = None) -> list[Body]:
        """Nearest first, from centre to centre. Ids break ties."""
        ranked = []
        for body in bodies:
            squared = distance_squared(to, self.place(body))
            if reach is None or squared <= reach * reach:
                ranked.append((squared, body.id, body))
        return [body for _, _, body in sorted(ranked)] if ranked else []


AnyScene = Scene[Any]
