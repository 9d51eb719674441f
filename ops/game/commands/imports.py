"""`sagwan import`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text
from typer import Argument

from ops.command_line.options import DEFAULT_DB, Db, Json, setting
from ops.command_line.terminal import Failure, out, print_json, warn

if TYPE_CHECKING:
    from ops.game.imports.entry import Report

app = typer.Typer()

_STYLES = {"imported": "green", "repaired": "yellow", "skipped": "dim", "refused": "red"}
_MAX_IGNORED = 20


def _known_encoding(name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise typer.BadParameter(f"{name!r} is no text encoding; try utf-8 or cp1252") from None
    return name


@app.command("import")
def import_heroes(
    file: Annotated[Path, Argument(metavar="FILE", help="JSON, JSON lines, CSV or xlsx.")],
    dry_run: Annotated[bool, setting("--dry-run", "Report, and write nothing.")] = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
    encoding: Annotated[
        str | None,
        setting(
            "--encoding",
            "Such as utf-8, cp949, shift_jis, gbk or cp1252. Without it, it is guessed.",
            callback=_known_encoding,
        ),
    ] = None,
) -> None:
    """Bring in saved heroes, and repair those that break the rules. It can be run again."""
    import msgspec

    from ops.files.text import Unreadable, is_utf, read_bytes
    from ops.game.imports import run
    from ops.game.imports.roster import read_table, roster_in
    from ops.serving import loops

    content = run.content_of(db)
    try:
        table = read_table(read_bytes(file), encoding)
    except Unreadable as error:
        raise Failure(f"{file}: {error}") from None
    if not encoding and table.encoding and not is_utf(table.encoding):
        guess = f"Read {file} as {table.encoding}. If the names look wrong, give --encoding."
        warn(guess)
    lines, ignored = roster_in(table, content)
    if ignored:
        names = ", ".join(map(repr, ignored[:_MAX_IGNORED]))
        warn(f"Not read from {file}: {names}")
    counts: Counter[str] = Counter()

    async def report_all() -> None:
        writes = not dry_run and any(line.entry for line in lines)
        async with run.for_real(db) if writes else run.rehearsal(db, content) as submit:
            async for line, report in run.reports(lines, submit):
                counts[report.status] += 1
                if as_json:
                    print_json({"row": line.row, **msgspec.structs.asdict(report)})
                else:
                    out.print(_described(line.row, report), soft_wrap=True)

    loops.run(report_all())
    if not as_json:
        tally = ", ".join(f"{counts[status]:,} {status}" for status in _STYLES)
        out.print(f"\nDry run, nothing written: {tally}." if dry_run else f"\n{tally}.")
    raise typer.Exit(1 if counts["refused"] else 0)


def _described(row: int, report: "Report") -> Text:
    from ops.staff.isolation import legible

    line = Text.assemble(f"row {row:<4} ", (f"{report.status:<9}", _STYLES[report.status]))
    if (hero := report.hero) is not None:
        line.append(f"{hero.id}  {legible(hero.name or '(erased)')}, level {hero.level} ")
        line.append(f"{hero.current_class}{', tier 2' if hero.tier == 2 else ''}")
    notes = "; ".join(report.notes)
    return line.append(f" ({notes})" if notes and hero else notes)
