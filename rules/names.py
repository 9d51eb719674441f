"""What a name looks like: whether it shows at all, and which names are the same to a reader.

A name is always stored as it was typed. The properties of characters are Unicode's own.
"""

import re
import unicodedata
from itertools import chain

import regex

# Unicode has no property for the two symbols that are drawn as a gap: the empty Braille cell, and
# music's null notehead.
_GAPS = r"\p{White_Space}\u2800\U0001D159"
_UNSEEN = regex.compile(
    rf"[{_GAPS}\p{{Default_Ignorable_Code_Point}}\p{{Cc}}"
    r"[\p{Cf}--\p{Prepended_Concatenation_Mark}]]+",
    regex.VERSION1,
)
_GAP = regex.compile(f"[{_GAPS}]+")
_IGNORABLE = regex.compile(r"\p{Default_Ignorable_Code_Point}+")


def _ranges_of_unseen() -> str:
    """For `re`, which msgspec uses and which knows no properties. The other planes hold only
    ideographs and private use, and looking through them would slow every start."""
    letters = "".join(map(chr, chain(range(0x20000), range(0xE0000, 0xE1000))))
    return "".join(f"{_spelled(run[0])}-{_spelled(run[-1])}" for run in _UNSEEN.findall(letters))


def _spelled(letter: str) -> str:
    """The pattern is in the protocol's schema, and JavaScript has no escape in common with Python
    for the higher planes."""
    return rf"\u{ord(letter):04x}" if letter <= "\uffff" else letter


SEEN = f"[^{_ranges_of_unseen()}]"
"""The pattern of one character that leaves a mark."""

_find_seen = re.compile(SEEN).search


def is_visible(text: str) -> bool:
    return _find_seen(text) is not None


def folded(text: str) -> str:
    """Unicode's NFKC_Casefold: without case, width, style or default-ignorable code points."""
    if text.isascii():
        return text.lower()
    # Twice, since a compatibility form may hold capitals: ㎒ is MHz.
    text = _IGNORABLE.sub("", unicodedata.normalize("NFD", text)).casefold()
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", text).casefold())


def name_key(name: str) -> str:
    """What searches compare. Any gap is one space, since a reader cannot tell them apart."""
    return _GAP.sub(" ", folded(name)).strip(" ")


def squeezed(name: str) -> str:
    """`name_key` with no gaps at all, for a name that is typed from memory."""
    return _GAP.sub("", folded(name))
