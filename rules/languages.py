"""The server's messages in each language that has a `.po` file."""

from collections.abc import Callable
from functools import cache
from gettext import c2py
from importlib.resources import files
from importlib.resources.abc import Traversable
from io import BytesIO
from string import Formatter
from typing import Any, NamedTuple

from babel import Locale, UnknownLocaleError
from babel.messages.pofile import PoFileError, read_po

from rules.text import Phrase

FOLDER = files("rules") / "translations"
SCRIPT = "script"
"""The context of the messages that the console's JavaScript says."""


class Translation(NamedTuple):
    forms: tuple[str, ...]
    form_for: Callable[[int], int]


Messages = dict[tuple[str | None, str], Translation]
"""By context and English."""


class Languages(dict[str, Messages]):
    """By tag. Where two folders translate one message, the later one holds."""

    def __init__(self, *folders: Traversable) -> None:
        super().__init__(en={})
        for folder in folders:
            for file in sorted((f for f in folder.iterdir() if f.name.endswith(".po")), key=str):
                tag, messages = _read(file.name, file.read_bytes())
                self.setdefault(tag, {}).update(messages)

    def translate(self, tag: str, en: str | Phrase, ko: str | None = None, /, **values: Any) -> str:
        """What has no translation stays English. Without values, braces are plain text."""
        phrase = Phrase(en) if isinstance(en, str) else en
        count = values["count"] if phrase.many else 1
        if tag == "ko" and ko is not None:
            said = ko
        elif found := self.get(tag, {}).get((phrase.context, phrase.en)):
            said = found.forms[min(found.form_for(count), len(found.forms) - 1)]
        else:
            said = phrase.many if phrase.many and count != 1 else phrase.en
        return said.format_map(values) if values else said

    def for_scripts(self, tag: str) -> dict[str, str]:
        return {en: one.forms[0] for (at, en), one in self[tag].items() if at == SCRIPT}


def placeholders(*texts: str) -> set[tuple[str | None, ...]]:
    """Each one's name, format and conversion."""
    return {part[1:] for text in texts for part in Formatter().parse(text) if part[1] is not None}


@cache
def _read(name: str, text: bytes) -> tuple[str, Messages]:
    """Raises ValueError now, for what would otherwise fail in front of a player."""
    try:
        locale = Locale.parse(name.removesuffix(".po"))
        catalog = read_po(BytesIO(text), locale, abort_invalid=True)
        form_for, messages = c2py(catalog.plural_expr), {}
        for message in catalog:
            english, forms = _forms(message.id), _forms(message.string)
            if message.id and all(forms) and not message.fuzzy:
                if not placeholders(*forms) <= placeholders(*english):
                    raise ValueError(
                        f"the translation of {english[0]!r} has an unknown placeholder"
                    )
                messages[message.context, english[0]] = Translation(forms, form_for)
    except (ValueError, PoFileError, UnknownLocaleError) as error:
        raise ValueError(f"{name}: {error}") from None
    return str(locale).replace("_", "-"), messages


def _forms(text: Any) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


BUILT_IN = Languages(FOLDER)
