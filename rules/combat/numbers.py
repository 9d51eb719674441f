"""Arithmetic and dice in integers, so that every machine gets the same."""

from hashlib import blake2b


def percent(value: int, *percentages: int) -> int:
    """Applies each percentage in turn, and rounds half up once, at the end."""
    divisor = 1
    for percentage in percentages:
        value *= percentage
        divisor *= 100
    return (2 * value + divisor) // (2 * divisor)


def toward_zero(dividend: int, divisor: int) -> int:
    """Divides by a positive number. Unlike `//`, it treats left and right alike."""
    return dividend // divisor if dividend >= 0 else -(-dividend // divisor)


def clamp(value: int, low: int, high: int) -> int:
    return low if value < low else high if value > high else value


def die(seed: int, t: int, purpose: str, draw: int, sides: int) -> int:
    """A number from 0 to `sides` - 1 that follows from the arguments alone."""
    digest = blake2b(f"{seed}:{t}:{purpose}:{draw}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big") % sides
