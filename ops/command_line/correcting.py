"""What the commands that change a player's data share: their options, the preview, the question."""

import secrets
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import msgspec
import typer
from typer import Argument, Option

from events.times import to_iso
from ops.command_line.options import DEFAULT_DB, Db, Json, setting, time_option
from ops.command_line.terminal import Failure, one_line, out, print_json

Reason = Annotated[str, setting("--reason", "Why, or the text of a note.")]
Ticket = Annotated[str | None, setting("--ticket", "In your help desk.")]
Yes = Annotated[bool, Option("--yes", "-y", envvar="SAGWAN_YES", help="Do it without asking.")]
Once = Annotated[str | None, setting("--id", "The same id acts only once.")]
DryRun = Annotated[bool, setting("--dry-run", "Only show the preview.")]
Hours = Annotated[int | None, setting("--hours", "Of a ban. Without it, for good.", min=1)]
To = Annotated[
    int | None,
    time_option("TO", "Where a rewind goes back to. ISO 8601; UTC unless it has an offset."),
]
CorrectionKind = Annotated[str, Argument(metavar="KIND", help="One of a feature's corrections.")]
Fields = Annotated[
    list[str] | None,
    Argument(metavar="[FIELD=TEXT | FIELD:=JSON]...", help="Such as name=Mina or amount:=50."),
]


def correction(kind: str, fields: list[str] | None, to: int | None = None) -> dict[str, object]:
    try:
        moment = {} if to is None else {"to": to_iso(to)}
    except OverflowError:
        raise typer.BadParameter("that year is out of range", param_hint="--to") from None
    return dict(map(_field, fields or ())) | moment | {"kind": kind.replace("-", "_")}


def _field(argument: str) -> tuple[str, object]:
    from rules.features.messages import camel_case

    name, equals, text = argument.partition("=")
    with suppress(msgspec.DecodeError):
        if equals:
            value = msgspec.json.decode(text) if name.endswith(":") else text
            return camel_case(name.removesuffix(":")), value
    raise typer.BadParameter(f"{argument!r} is neither FIELD=TEXT nor FIELD:=JSON")


def add_correct(
    group: typer.Typer, argument: Any, path_of: Callable[[str, str], str], help: str
) -> None:
    """Adds `correct`. `path_of` gives the staff API's path for the store and the `argument`."""

    @group.command(help=help)
    def correct(
        target: argument,
        kind: CorrectionKind,
        reason: Reason,
        fields: Fields = None,
        ticket: Ticket = None,
        once: Once = None,
        dry_run: DryRun = False,
        yes: Yes = False,
        db: Db = DEFAULT_DB,
        as_json: Json = False,
        to: To = None,
    ) -> None:
        body = correction(kind, fields, to) | {"id": once, "reason": reason, "ticket": ticket}
        carry_out(db, path_of(db, target), body, dry_run=dry_run, yes=yes, as_json=as_json)


def carry_out(
    db: str, path: str, body: dict[str, object], *, dry_run: bool, yes: bool, as_json: bool
) -> None:
    """Previews a correction through the staff API, asks, and makes it. An empty id is filled in."""
    from ops.staff.client import ApiError, post

    body = body | {"id": body["id"] or secrets.token_hex(8)}
    if dry_run or not yes:
        preview = post(db, f"{path}/previews", body)
        show_effect(preview, "Preview", as_json)
        if dry_run:
            return
        ask("Do it?", as_json)
        body["expectedVersion"] = preview["version"]
    try:
        show_effect(post(db, f"{path}/corrections", body), "Done", as_json)
    except ApiError as error:
        if error.code != "UNAVAILABLE":
            raise
        raise Failure(f"{error} To try again safely, add --id {body['id']}") from None


def ask(question: str, as_json: bool) -> None:
    if as_json or not sys.stdin.isatty():
        raise Failure("nothing was changed; add --yes to go ahead")
    if not typer.confirm(question):
        raise Failure("nothing was changed")


def show_effect(effect: dict[str, Any], heading: str, as_json: bool = False) -> None:
    from ops.command_line.tables import differences_table
    from ops.staff.streams import Difference

    if as_json:
        print_json(effect)
        return
    out.print(heading, style="bold")
    for warning in effect.get("warnings", ()):
        out.print(f"  Warning: {one_line(warning)}", style="yellow", soft_wrap=True)
    if not effect["sentences"]:
        out.print("  There is nothing to change.")
    for sentence in effect["sentences"]:
        out.print(f"  {one_line(sentence)}")
    if effect["differences"]:
        out.print(differences_table(msgspec.convert(effect["differences"], list[Difference])))
