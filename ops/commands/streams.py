"""`sagwan stream`: the state, the history and the corrections of any feature's stream."""

from typing import Annotated
from urllib.parse import quote

import typer
from typer import Argument, Option

from ops.command_line.correcting import add_correct
from ops.command_line.options import DEFAULT_DB, At, Db, Json, Lang, Zone
from ops.command_line.terminal import Failure, one_line, out, print_json

app = typer.Typer()
group = typer.Typer(no_args_is_help=True)
app.add_typer(group, name="stream", help="Look at any stream, or correct it.")

Stream = Annotated[str, Argument(metavar="STREAM", help="Its kind and id, such as room-k3x9.")]


@group.command()
def show(
    stream: Stream,
    at: At = None,
    version: Annotated[int | None, Option(min=1, max=2**31 - 1, help="After this commit.")] = None,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Show a stream's state, now or at any earlier moment."""
    from ops.command_line.lookup import reading
    from ops.staff import health, streams
    from ops.staff.words import shown

    with reading(db) as connection:
        found = streams.state_of(connection, stream, version=version, at=at)
        found = health.with_damage(connection, found)
    if as_json:
        print_json(found)
    elif found.state is not None:
        out.print(f"{stream} at version {found.version} of {found.newest}", style="bold")
        for field, value in streams.flattened(found.state).items():
            out.print(f"  {one_line(field)}: {one_line(shown(value))}", soft_wrap=True)
    if found.damage:
        raise Failure(
            f"{stream} is damaged at version {found.damage.version}: {found.damage.problem}"
        )


@group.command()
def history(
    stream: Stream, lang: Lang = "en", zone: Zone = None, db: Db = DEFAULT_DB, as_json: Json = False
) -> None:
    """List a stream's commits, oldest first."""
    from ops.command_line.lookup import reading, words_for
    from ops.command_line.tables import print_commit
    from ops.staff import streams

    with reading(db) as connection:
        words = words_for(connection, lang, zone)
        after: int | None = 0
        while after is not None:
            page = streams.commits(connection, stream, words, after)
            for commit in page.commits:
                print_json(commit) if as_json else print_commit(commit, words)
            after = page.next


def _path_of(_db: str, stream: str) -> str:
    return f"/v1/staff/streams/{quote(stream, safe='')}"


add_correct(group, Stream, _path_of, "Put a stream right. Shows a preview, and asks first.")
