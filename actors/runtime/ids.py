"""New ids, room codes and seeds. They are short, because every row of a match repeats them."""

from random import Random, SystemRandom

CODE_LENGTH = 6

_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"  # Nothing that is easily misread.


class Ids:
    def __init__(self, source: Random | None = None) -> None:
        """A seeded source makes a simulation repeatable."""
        self._source = source or SystemRandom()

    def new(self) -> str:
        return "".join(self._source.choices(_ALPHABET, k=10))

    def room_code(self) -> str:
        return "".join(self._source.choices(_ALPHABET, k=CODE_LENGTH)).upper()

    def seed(self) -> int:
        return self._source.getrandbits(52)
