"""The language and time zone of whoever reads."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from urllib.parse import unquote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from aiohttp import web

from events.times import EPOCH, MILLISECOND, to_datetime
from gateway.http import Refused, languages_of, locale_of
from gateway.inbound import bad_message
from rules.languages import BUILT_IN, Languages
from rules.text import LanguageTag, Phrase

# static/console.js sets both.
LANGUAGE_COOKIE, ZONE_COOKIE = "sagwan_language", "sagwan_zone"

_LATEST = "9999-12-31T23:59:59.999"


@dataclass(frozen=True)
class Viewer:
    locale: LanguageTag
    zone: tzinfo
    languages: Languages = field(default_factory=lambda: BUILT_IN, compare=False, repr=False)

    @classmethod
    def of(cls, request: web.Request) -> "Viewer":
        locale = locale_of(request, request.cookies.get(LANGUAGE_COOKIE, ""))
        try:
            zone: tzinfo = ZoneInfo(unquote(request.cookies.get(ZONE_COOKIE, "UTC")))
        except (ZoneInfoNotFoundError, ValueError, OSError):
            zone = UTC
        return cls(locale, zone, languages_of(request))

    def say(self, en: str | Phrase, ko: str | None = None, **values: object) -> str:
        return self.languages.translate(self.locale, en, ko, **values)

    def local(self, at: int) -> datetime:
        return to_datetime(at).astimezone(self.zone)

    def when(self, at: int) -> str:
        return f"{self.local(at):%Y-%m-%d %H:%M:%S}"

    def moment(self, text: str, *, end: bool = False) -> int:
        """A date or time as the viewer typed it. With `end`, the last millisecond that it names."""
        try:
            typed = datetime.fromisoformat(text)
            if end and typed.tzinfo is None:
                typed = datetime.fromisoformat(text + _LATEST[len(text) :])
            return (typed.replace(tzinfo=typed.tzinfo or self.zone) - EPOCH) // MILLISECOND
        except (ValueError, OverflowError):
            raise Refused(bad_message(f"{text[:40]!r} is not a date or a time")) from None
