"""Areas, in px. Each is laid down at a point, and a cone or a line also faces a direction."""

from typing import Annotated

from msgspec import Meta

from events.base import Value

Px = Annotated[int, Meta(gt=0, le=100_000)]
"""Stored events are decoded with these limits, so a limit in this package may only widen."""


class Circle(Value, frozen=True, tag="circle"):
    radius: Px


class Ring(Value, frozen=True, tag="ring"):
    inner_radius: Px
    radius: Px


class Cone(Value, frozen=True, tag="cone"):
    radius: Px
    degrees: Annotated[int, Meta(gt=0, le=360)]
    """From edge to edge."""


class Line(Value, frozen=True, tag="line"):
    """A rectangle that starts at the point."""

    length: Px
    width: Px


class Box(Value, frozen=True, tag="box"):
    """An upright rectangle, centred on the point."""

    width: Px
    height: Px


Shape = Circle | Ring | Cone | Line | Box
