"""Finds names in free text: in any case, width or spacing, but not within a longer word."""

import re
from collections.abc import Iterable, Iterator

import regex

from rules.names import folded, name_key, squeezed

BLANK = "███"

_SHORT = re.compile("[a-z]{1,3}")
"""Such a name with a gap in it is other words: Isa is not in "this is a gift"."""
_LETTER = regex.compile(r"\X")
_SCRIPT = regex.compile(
    r"(?P<hangul>\p{Hangul})|(?P<katakana>[\p{Katakana}ー])"
    r"|(?P<unspaced>[\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}])|(?P<spaced>[^\W_])"
)
# Korean joins these to a name with no space: 미나가 is about 미나, and 미나리 is a herb.
_KOREAN_ENDING = regex.compile(
    r"(님|씨|들|측|유저|고객|계정|캐릭터|이|가|은|는|을|를|의|와|과|랑|도|만|나|아|야|에|에게|한테|께|서"
    r"|로|으로|부터|까지|보다|처럼|하고|라고|라는|란|라|인|인데|임|다|고|며|입니다|였다|였음|예요|에요|요"
    r"|양|군|네|쪽|분|뿐|조차|마저|마다|밖에|만큼|대로|더러|보고|든|든지|인지|인가|라면|였고|였습니다|었다|었음){1,4}"
    r"(?!\p{Hangul})"
)


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        self._by_key = {key: name for name in names if (key := squeezed(name))}
        self._any = re.compile("|".join(map(re.escape, self._by_key)) or "(?!)")

    def blank(self, text: str) -> tuple[str, frozenset[str]]:
        """The text without the names, and never longer than it was; and the names that it had."""
        if not self._any.search(squeezed(text)):
            return text, frozenset()
        letters, found, done = _LETTER.findall(text), set(), 0
        parts = []
        for start, end, name in sorted(self._spans(letters), key=lambda at: (at[0], -at[1])):
            if start >= done:
                parts += [*letters[done:start], BLANK[: end - start]]
            found.add(name)
            done = max(done, end)
        return "".join([*parts, *letters[done:]]), frozenset(found)

    def _spans(self, letters: list[str]) -> Iterator[tuple[int, int, str]]:
        keys = [squeezed(letter) for letter in letters]
        text, owner = "".join(keys), [n for n, key in enumerate(keys) for _ in key]
        for key, name in self._by_key.items():
            at = -1
            while (at := text.find(key, at + 1)) >= 0:
                start, end = owner[at], owner[at + len(key) - 1] + 1
                typed = name_key("".join(letters[start:end]))
                fits = typed == key if _SHORT.fullmatch(name_key(name)) else squeezed(typed) == key
                if fits and _stands_alone(letters, start, end):
                    yield start, end, name


def _stands_alone(letters: list[str], start: int, end: int) -> bool:
    def is_joined(edge: int, neighbour: int) -> bool:
        if not 0 <= neighbour < len(letters):
            return False
        script = _script_of(letters[edge]) or "spaced"
        # Where words have no spaces, only a name of one letter is too short to go by.
        return script == _script_of(letters[neighbour]) and (
            script != "unspaced" or end - start < 2
        )

    has_ending = _KOREAN_ENDING.match(folded("".join(letters[end : end + 16])))
    return not is_joined(start, start - 1) and bool(has_ending or not is_joined(end - 1, end))


def _script_of(letter: str) -> str | None:
    found = _SCRIPT.match(folded(letter))
    return found.lastgroup if found else None
