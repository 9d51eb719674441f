"""Makes text that somebody typed safe to show among other text, on a page or a terminal."""

import regex

from rules.names import is_visible

MAX_MARKS = 4
"""Above or below one letter. Tibetan and Burmese stack as many, and a tower has dozens."""

_OPEN, _CLOSE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"
# A closed isolate with no control inside affects nothing outside. A sentence holds a name in one.
_ISOLATE = rf"{_OPEN}\P{{Bidi_Control}}*{_CLOSE}"
_STRAY_CONTROL = regex.compile(rf"({_ISOLATE})|\p{{Bidi_Control}}")
_BARE_RIGHT_TO_LEFT = regex.compile(rf"{_ISOLATE}(*SKIP)(*FAIL)|[\p{{bc=R}}\p{{bc=AL}}\p{{bc=AN}}]")
_BREAK = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]")
# What has no width does not end a tower, so it could be used to hide one.
_NO_WIDTH = r"[\p{Cf}\p{Default_Ignorable_Code_Point}]"
_MARK = r"(?!\p{Default_Ignorable_Code_Point})[\p{Mn}\p{Me}]"
_STOREY = rf"(?:{_NO_WIDTH}*+{_MARK})"
_TOWER = regex.compile(rf"((?={_MARK}){_STOREY}{{{MAX_MARKS}}}){_STOREY}+")
_LEADING_MARK = regex.compile(rf"{_NO_WIDTH}*+\p{{M}}")


def tamed(text: str) -> str:
    """One line with no tower and no stray bidi control, for an element such as `<bdi>`.

    An isolate alone is not enough: a control can close it early, and a line separator ends it.
    """
    text = _STRAY_CONTROL.sub(lambda found: found[1] or "", _BREAK.sub(" ", text))
    text = _TOWER.sub(r"\1", text)
    # A mark with no letter of its own would sit on the one before the text.
    return f"\N{DOTTED CIRCLE}{text}" if _LEADING_MARK.match(text) else text


def isolated(text: str) -> str:
    """`tamed`, for plain text, where right-to-left letters would also move their neighbours."""
    text = tamed(text)
    if not _BARE_RIGHT_TO_LEFT.search(text):
        return text
    return _OPEN + text.replace(_OPEN, "").replace(_CLOSE, "") + _CLOSE


def legible(name: str) -> str:
    """`isolated`, for a name. Earlier releases took invisible ones, which show as code points."""
    if is_visible(name):
        return isolated(name)
    return " ".join(f"U+{ord(letter):04X}" for letter in name[:3]) + "…" * (len(name) > 3)
