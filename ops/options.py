"""The arguments and options of the commands that are about one hero."""

from enum import StrEnum
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import typer
from typer import Argument, Option

from events.times import from_iso


class Language(StrEnum):
    en = "en"
    ko = "ko"


def time_option(name: str, help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = Option(
        envvar=f"SAGWAN_{name}", parser=_time, metavar="TIME", help=help
    )
    return option


def _time(text: str) -> int:
    try:
        return from_iso(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def _zone(text: str) -> ZoneInfo:
    try:
        return ZoneInfo(text)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise typer.BadParameter(f"{text!r} is not a time zone like Asia/Seoul") from None


HeroArgument = Annotated[str, Argument(metavar="HERO", help="An id or a name.")]
Lang = Annotated[Language, Option("--lang", envvar="SAGWAN_LANG", help="Of the sentences.")]
Zone = Annotated[
    ZoneInfo | None,
    Option("--zone", envvar="SAGWAN_ZONE", parser=_zone, metavar="ZONE", help="Show times in it."),
]
