"""Logs go to standard error. A server's are readable on a terminal, and JSON anywhere else."""

import logging
import sys
from contextlib import suppress
from typing import Literal, TextIO

import structlog
from structlog.typing import EventDict, Processor

Level = Literal["debug", "info", "warning", "error"]


class _Lines:
    """Drops a line that cannot be written, so that a full disk does not make an actor fail."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def write(self, line: str) -> None:
        with suppress(OSError):
            self._file.write(line + "\n")
            self._file.flush()

    debug = info = warning = error = exception = critical = write


def configure(level: Level, *, as_json: bool = False) -> None:
    _configure(level, readable=sys.stderr.isatty() and not as_json)


def configure_for_command() -> None:
    """For a command that does a server's work. It tells of damage itself, in its own words."""
    _configure("error", _unless_damage, readable=True)


def _unless_damage(_logger: object, _level: str, line: EventDict) -> EventDict:
    if "problem" in line:
        raise structlog.DropEvent
    return line


def _configure(level: Level, *filters: Processor, readable: bool) -> None:
    stamp = structlog.processors.TimeStamper(
        fmt="%H:%M:%S" if readable else "iso", utc=not readable
    )
    shared: list[Processor] = [structlog.processors.add_log_level, stamp]
    # Tracebacks show no local variables, which could hold a token. Values are quoted and escaped,
    # so that a client's text cannot forge a line.
    render: list[Processor] = (
        [
            structlog.dev.ConsoleRenderer(
                colors=sys.stderr.isatty(),
                exception_formatter=structlog.dev.plain_traceback,
                repr_native_str=True,
                sort_keys=False,
                pad_event_to=18,
            )
        ]
        if readable
        else [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
    )
    structlog.configure(
        processors=[*filters, *shared, *render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _Lines(sys.stderr),
    )
    libraries = logging.StreamHandler(sys.stderr)
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=shared,
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *render],
        )
    )
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
    # Silenced, since it logs malformed requests with their headers, which may hold a token.
    logging.getLogger("aiohttp.server").setLevel(logging.CRITICAL)
