"""Recovery codes, which people copy by hand."""

import secrets
import unicodedata
from hashlib import sha256

from rules.features.context import ID_ALPHABET

GROUPS, GROUP_LENGTH = 4, 4
"""That is 79 bits, so a plain hash keeps a stolen store's codes safe."""


def new_code(seed: bytes | None = None) -> str:
    number, letters = int.from_bytes(seed or secrets.token_bytes()), ""
    for _ in range(GROUPS * GROUP_LENGTH):
        number, index = divmod(number, len(ID_ALPHABET))
        letters += ID_ALPHABET[index].upper()
    return "-".join(letters[at : at + GROUP_LENGTH] for at in range(0, len(letters), GROUP_LENGTH))


def hash_of(code: str) -> str:
    """The same in any case or width, and with any spaces or dashes."""
    letters = filter(str.isalnum, unicodedata.normalize("NFKC", code).upper())
    return sha256("".join(letters).encode()).hexdigest()
