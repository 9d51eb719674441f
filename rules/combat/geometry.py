"""Points, directions and shapes in integers."""

from math import cos, isqrt, radians

from events.shapes import Box, Circle, Cone, Line, Ring, Shape
from rules.combat.numbers import toward_zero

Point = tuple[int, int]
"""A place, or the way from one place to another."""

RIGHT: Point = (1, 0)

_ONE = 10_000
# None of these is near a half, so every platform's cosine rounds to the same table.
_COSINES = tuple(round(_ONE * cos(radians(halves / 2))) for halves in range(720))


def way(start: Point, end: Point) -> Point:
    return end[0] - start[0], end[1] - start[1]


def shifted(point: Point, by: Point) -> Point:
    return point[0] + by[0], point[1] + by[1]


def distance_squared(a: Point, b: Point) -> int:
    dx, dy = b[0] - a[0], b[1] - a[1]
    return dx * dx + dy * dy


def distance(a: Point, b: Point) -> int:
    return isqrt(distance_squared(a, b))


def resized(direction: Point, length: int) -> Point:
    """The same direction at a length that never exceeds the one given. A zero vector stays zero."""
    x, y = direction
    if not (x or y):
        return 0, 0
    size = isqrt((x * x + y * y) * _ONE * _ONE - 1) + 1
    return toward_zero(x * length * _ONE, size), toward_zero(y * length * _ONE, size)


def turned(direction: Point, degrees: int) -> Point:
    """The direction turned clockwise on the screen. The length is not kept: resize it."""
    x, y = direction
    cosine, sine = _COSINES[2 * degrees % 720], _COSINES[(2 * degrees - 180) % 720]
    return x * cosine - y * sine, x * sine + y * cosine


def polar(degrees: int, length: int) -> Point:
    return resized(turned(RIGHT, degrees), length)


def kept_in(box: Box, offset: Point) -> Point:
    """An offset from the centre of a box, shortened until it ends inside."""
    x, y = offset
    if 2 * abs(x) > box.width:
        x, y = toward_zero(x * box.width, 2 * abs(x)), toward_zero(y * box.width, 2 * abs(x))
    if 2 * abs(y) > box.height:
        x, y = toward_zero(x * box.height, 2 * abs(y)), toward_zero(y * box.height, 2 * abs(y))
    return x, y


def touches(shape: Shape, origin: Point, facing: Point, point: Point, radius: int = 0) -> bool:
    """Whether a shape reaches a round body. A cone's sides count only the body's centre."""
    x, y = point[0] - origin[0], point[1] - origin[1]
    squared = x * x + y * y
    match shape:
        case Circle():
            return squared <= (shape.radius + radius) ** 2
        case Ring():
            return (
                max(0, shape.inner_radius - radius) ** 2 <= squared <= (shape.radius + radius) ** 2
            )
        case Box():
            return 2 * (abs(x) - radius) <= shape.width and 2 * (abs(y) - radius) <= shape.height
        case Cone():
            if squared > (shape.radius + radius) ** 2:
                return False
            along, _ = _along_and_across(facing, x, y)
            # Comparing signed squares avoids a root. The slack takes in the edge itself.
            edge = _COSINES[shape.degrees] - 2
            return squared <= radius * radius or along * abs(along) >= edge * abs(edge) * squared
        case Line():
            along, across = _along_and_across(facing, x, y)
            return (
                -radius * _ONE <= along <= (shape.length + radius) * _ONE
                and 2 * abs(across) <= (shape.width + 2 * radius) * _ONE
            )


def _along_and_across(facing: Point, x: int, y: int) -> Point:
    """An offset as seen when facing that way, in ten-thousandths of a px."""
    unit_x, unit_y = resized(facing if facing != (0, 0) else RIGHT, _ONE)
    return x * unit_x + y * unit_y, y * unit_x - x * unit_y
