"""New ids, room codes and seeds. They are short, because every row of a match repeats them."""

from random import Random, SystemRandom

from rules.features.context import ID_ALPHABET, ID_LENGTH

CODE_LENGTH = 6


class Ids:
    def __init__(self, source: Random | None = None) -> None:
        """A seeded source makes a simulation repeatable."""
        self._source = source or SystemRandom()

    def new(self) -> str:
        return self._letters(ID_LENGTH)

    def room_code(self) -> str:
        return self._letters(CODE_LENGTH).upper()

    def seed(self) -> int:
        return self._source.getrandbits(52)

    def _letters(self, count: int) -> str:
        if not isinstance(self._source, SystemRandom):
            return "".join(self._source.choices(ID_ALPHABET, k=count))
        # One draw, since each is a system call that gives the GIL away.
        base = len(ID_ALPHABET)
        number = self._source.randrange(base**count)
        return "".join([ID_ALPHABET[number // base**place % base] for place in range(count)])
