"""`sagwan events`."""

import sys
import time
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from ops.command_line.options import DEFAULT_DB, Db, Json, setting
from ops.command_line.terminal import Failure, err, one_line, out, print_json

if TYPE_CHECKING:
    from persistence.event_feed.pages import FeedCommit

app = typer.Typer()

PAGE = 1000
POLL_S = 0.2

After = Annotated[str | None, setting("--after", "A cursor, `start` or `now`.", metavar="CURSOR")]
Kinds = Annotated[list[str] | None, setting("--kind", "Only this kind of stream. Repeatable.")]
Types = Annotated[list[str] | None, setting("--type", "Only this type of event. Repeatable.")]


@app.command()
def events(
    after: After = None,
    kinds: Kinds = None,
    types: Types = None,
    follow: Annotated[bool, setting("--follow", "Wait for more, until Ctrl+C.")] = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """List the commits of all streams in order, and the cursor from which to go on."""
    from gateway.http import Refused
    from ops.event_feed.asking import filter_of, refusing_bad_cursors
    from persistence.db.database import Access, Database
    from persistence.event_feed import pages

    with Database(db, Access.READ) as database:
        printed = None
        try:
            wanted = filter_of(database.app, kinds or (), types or ())
            while True:
                with database.reading() as connection, refusing_bad_cursors():
                    page = pages.read(connection, after, wanted, PAGE)
                for commit in page.commits:
                    print_json(commit) if as_json else _print(commit)
                sys.stdout.flush()
                after = printed = page.next
                if not (page.more or follow):
                    return
                time.sleep(0 if page.more else POLL_S)
        except Refused as refused:
            raise Failure(str(refused)) from None
        finally:
            if printed:
                err.print(f"Go on with --after {printed}", style="dim", soft_wrap=True)


def _print(commit: "FeedCommit") -> None:
    problem = f"  {commit.problem.cause}: {commit.problem.message}" if commit.problem else ""
    events = msgspec.json.encode(commit.events).decode()
    line = f"{commit.at or '?'}  {commit.stream} v{commit.version}  {events}{problem}"
    out.print(one_line(line), style="red" if problem else None, soft_wrap=True)
