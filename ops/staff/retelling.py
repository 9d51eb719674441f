"""Says in the reader's language what exists only as English text: a stored finding, or a
library's error."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from string import Formatter

from rules.text import Phrase

Say = Callable[..., str]

_LONGEST = 1000
"""Trying the patterns costs more than linear time."""
_NUMBER = r"-?[0-9][0-9.,]*"


def retold(text: str, phrases: Mapping[str, Phrase], say: Say) -> str:
    """The phrase of the first pattern that fits, or else the text as it is.

    In a pattern, `{name}` is text that is retold in its turn, `{name:n}` is a number, and `{_}` is
    left out.
    """
    for pattern, phrase in phrases.items() if len(text) <= _LONGEST else ():
        if found := _compiled(pattern).fullmatch(text):
            parts = {name: retold(part, phrases, say) for name, part in found.groupdict().items()}
            return say(phrase, **parts)
    return text


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    def gap(name: str | None, kind: str | None) -> str:
        if name is None:
            return ""
        return ".*" if name == "_" else f"(?P<{name}>{_NUMBER if kind == 'n' else '.+?'})"

    parts = (
        re.escape(words) + gap(name, kind) for words, name, kind, _ in Formatter().parse(pattern)
    )
    return re.compile("".join(parts), re.DOTALL)
