"""New ids, room codes and seeds. They are short, because every row of a match repeats them."""

from random import Random, SystemRandom

from rules.features.context import ID_ALPHABET, ID_LENGTH

CODE_LENGTH = 6


class Ids:
    def __init__(self, source: Random | None = None) -> None:
        """A seeded source makes a simulation repeatable."""
        self._source = source or SystemRandom()

    def new(self) -> str:
        return "".join(self._source.choices(ID_ALPHABET, k=ID_LENGTH))

    def room_code(self) -> str:
        return "".join(self._source.choices(ID_ALPHABET, k=CODE_LENGTH)).upper()

    def seed(self) -> int:
        return self._source.getrandbits(52)
