"""The arguments and options that several commands take."""

import re
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import typer
from typer import Argument, Option

from events.times import from_iso
from persistence.apps import chosen_app

DEFAULT_DB = "sagwan.db"
ARCHIVE_AGE = "7d"

_UNITS_MS = {"s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}


def setting(flag: str, help: str | None = None, **options: Any) -> Any:
    """An option that can also be given as a variable: `--max-rows` as SAGWAN_MAX_ROWS."""
    variable = "SAGWAN_" + flag.removeprefix("--").replace("-", "_").upper()
    return Option(flag, envvar=variable, help=help, **options)


def require_not_the_store(output: Path | None, db: str) -> None:
    from persistence.db.engines import is_own_file
    from persistence.db.locations import parse_location

    if output and is_own_file(parse_location(db), output):
        raise typer.BadParameter("that is the store itself", param_hint="--output")


def time_option(name: str, help: str) -> Any:
    return setting(f"--{name.lower()}", help, parser=_time, metavar="TIME")


def duration_ms(text: str, option: str) -> int:
    if not (found := re.fullmatch(r"([0-9]{1,9})([smhd])", text)):
        problem = f"{text!r} is not a duration like 0s, 30m, 12h or 7d"
        raise typer.BadParameter(problem, param_hint=option)
    return int(found[1]) * _UNITS_MS[found[2]]


def _archive_location(text: str) -> str:
    from persistence.archive import outside

    try:
        return outside.parse(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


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


def _language(tag: str) -> str:
    if tag not in (languages := chosen_app().languages):
        raise typer.BadParameter(f"{tag!r} is not one of {', '.join(map(repr, languages))}")
    return tag


Db = Annotated[str, setting("--db", "A SQLite file or a PostgreSQL URL.")]
Json = Annotated[bool, setting("--json", "Print one JSON object a line.")]
Port = Annotated[int, setting("--port", "0 takes any free port.", min=0, max=65535)]
ContentFolder = Annotated[Path | None, setting("--content", "A folder from `content export`.")]
At = Annotated[int | None, time_option("AT", "ISO 8601; UTC unless it has an offset.")]
ArchiveTo = Annotated[
    str | None,
    setting(
        "--archive-to",
        "Keep archives in this folder, or in s3://BUCKET/PREFIX, and not in the database.",
        parser=_archive_location,
        metavar="PLACE",
    ),
]
HeroArgument = Annotated[str, Argument(metavar="HERO", help="An id or a name.")]
Lang = Annotated[str, setting("--lang", "Such as en or ko.", callback=_language)]
Zone = Annotated[
    ZoneInfo | None, setting("--zone", "Show times in it.", parser=_zone, metavar="ZONE")
]
