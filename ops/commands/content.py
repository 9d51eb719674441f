"""`sagwan content`: the designer's tools."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ops.command_line.correcting import DryRun, Ticket, Yes, ask
from ops.command_line.options import DEFAULT_DB, Db, Json, setting
from ops.command_line.terminal import Failure, one_line, out, print_json, print_result, warn

if TYPE_CHECKING:
    from ops.content.publishing import ContentEffect, ContentVersion

app = typer.Typer()
content = typer.Typer(help="Rebalance the game without code.", no_args_is_help=True)
app.add_typer(content, name="content")

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder of content files.")]
Why = Annotated[str | None, setting("--reason", "For the audit log.")]


@content.command()
def export(folder: Folder, as_json: Json = False) -> None:
    """Write the built-in content for editing. A file that is there already is never replaced."""
    from ops.content.export import export

    kept = []
    for file, status in export(folder):
        print_result(as_json, {"file": file, "status": status}, f"{status:<10}{folder / file}")
        if status == "kept":
            kept.append(file)
    if kept:
        raise Failure(
            f"kept your {', '.join(kept)}, since exporting would undo edits. "
            "To get a built-in file back, move yours away and export again."
        )
    if not as_json:
        out.print(f"Edit the files, then run: sagwan content check {folder}", soft_wrap=True)


@content.command()
def check(folder: Folder, as_json: Json = False) -> None:
    """Validate a folder of content, and list every problem with its file, row and column."""
    from ops.content import BadContent, builtin, load
    from ops.content.loader import guessed_encodings

    try:
        loaded = load(folder)
    except BadContent as error:
        if not as_json:
            raise
        for finding in error.findings:
            print_json(finding)
        raise typer.Exit(1) from error
    for file, encoding in guessed_encodings(folder).items():
        guess = f"Read {file} as {encoding}. If that is wrong, save it as UTF-8 with a BOM."
        warn(guess)
    changed = [
        name
        for name in loaded.__struct_fields__
        if name != "version" and getattr(loaded, name) != getattr(builtin(), name)
    ]
    if as_json:
        print_json({"version": loaded.version, "changed": changed})
        return
    out.print(f"No problems. Content version {loaded.version}.", style="green")
    if changed:
        out.print(f"Differs from the built-in content in: {', '.join(changed)}.", soft_wrap=True)


@content.command()
def publish(
    folder: Folder,
    name: Annotated[str, setting("--name", "What staff see it as.")],
    reason: Why = None,
    ticket: Ticket = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Check a folder, show what differs, and put it live on every node. No restart is needed."""
    from ops.content.uploads import files_in

    body = {"name": name, "files": files_in(folder), "reason": reason, "ticket": ticket}
    _change(db, "publish", body, dry_run=dry_run, yes=yes, as_json=as_json)


@content.command()
def rollback(
    to: Annotated[str | None, setting("--to", "Any published name.", metavar="NAME")] = None,
    reason: Why = None,
    ticket: Ticket = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Go back to the content that was live before. Each rollback goes back one step further."""
    body = {"to": to, "reason": reason, "ticket": ticket}
    _change(db, "rollback", body, dry_run=dry_run, yes=yes, as_json=as_json)


@content.command("list")
def list_releases(db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """List each time that the live content has changed, newest first."""
    from rich.table import Table

    from ops.command_line.lookup import reading, served_content
    from ops.content.publishing import history

    with reading(db) as connection:
        page = history(connection, served_content(connection).version)
        found = [*page.releases]
        while page.next is not None:
            found += (page := history(connection, page.serving, page.next)).releases
    if as_json:
        for release in found:
            print_json(release)
        return
    out.print(f"Live: {_label(page.live)}", style="bold")
    if not found:
        out.print("Nothing has been published yet.")
        return
    table = Table("When", "What", "Name", "Version", "Who", box=None, pad_edge=False)
    for one in found:
        table.add_row(
            one.at[:16] + "Z", one.action, one_line(one.name or ""), one.version, one.staff
        )
    out.print(table)
    if page.previous:
        out.print(f"A rollback goes to {_label(page.previous)}.")


def _change(
    db: str, action: str, body: Mapping[str, object], *, dry_run: bool, yes: bool, as_json: bool
) -> None:
    """A person at a terminal is asked first. A script is not, since a rollback can undo either."""
    import msgspec

    from ops.content.publishing import ContentEffect
    from ops.staff.client import post

    def send(**fields: object) -> ContentEffect:
        reply = post(db, f"/v1/staff/content/{action}", {**body, **fields})
        return msgspec.convert(reply, ContentEffect)

    asks = sys.stdin.isatty() and not (yes or as_json or dry_run)
    effect = send(dryRun=dry_run or asks)
    if as_json:
        print_json(effect)
        return
    _show(effect)
    if dry_run:
        out.print("Nothing was changed.")
        return
    if asks:
        ask("Put it live?", as_json)
        effect = send(expectedVersion=effect.before.version)
    out.print(f"{_label(effect.after)} is live.", style="green", soft_wrap=True)


def _show(effect: "ContentEffect") -> None:
    out.print(f"From {_label(effect.before)} to {_label(effect.after)}", style="bold")
    for change in effect.changes:
        values = " -> ".join(value for value in (change.before, change.after) if value is not None)
        kind = "" if change.kind == "changed" else f"{change.kind} "
        out.print(one_line(f"  {change.place}: {kind}{values}"), soft_wrap=True)
    if not effect.changes:
        out.print("  Nothing differs.")
    if others := effect.change_count - len(effect.changes):
        out.print(f"  And {others:,} more.")
    for warning in effect.warnings:
        warn(one_line(warning))


def _label(content: "ContentVersion") -> str:
    return f"{one_line(content.name)} ({content.version})" if content.name else content.version
