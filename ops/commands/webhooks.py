"""`sagwan webhook`."""

from typing import Annotated, Any
from urllib.parse import quote

import typer
from typer import Argument

from ops.command_line.correcting import Yes, ask
from ops.command_line.options import DEFAULT_DB, Db, Json, setting
from ops.command_line.terminal import one_line, out, print_json, print_result
from ops.commands.events import After, Kinds

app = typer.Typer()
group = typer.Typer(no_args_is_help=True)
app.add_typer(group, name="webhook", help="Send chosen events to other systems.")

PATH = "/v1/staff/webhooks"

Name = Annotated[str, Argument(metavar="NAME")]

_WHY_PAUSED = {
    "staff": "by staff",
    "gone": "since its receiver answered 410 Gone",
    "failing": "after three days of failures",
    "restore": "since the store was restored",
}


@group.command()
def add(
    name: Name,
    url: Annotated[str, Argument(metavar="URL")],
    types: Annotated[list[str], setting("--type", "A type of event. Repeatable.")],
    kinds: Kinds = None,
    after: After = "now",
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Add a webhook, and show its signing secret once."""
    from ops.staff.client import post

    body = {"name": name, "url": url, "types": types, "kinds": kinds or [], "after": after}
    _show(post(db, PATH, body, create=True), as_json)


@group.command("list")
def list_webhooks(db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """List the webhooks, each with its backlog and its last error."""
    from ops.staff.client import get

    webhooks = get(db, PATH)["webhooks"]
    for webhook in webhooks:
        _show(webhook, as_json)
    if not (webhooks or as_json):
        out.print("There are no webhooks. `sagwan webhook add` makes one.")


@group.command()
def pause(name: Name, db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Stop sending. Nothing is lost."""
    _show(_change(db, name, "pause"), as_json)


@group.command()
def resume(name: Name, after: After = None, db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Go on at once, from where it stopped or from another cursor."""
    _show(_change(db, name, "resume", after=after), as_json)


@group.command()
def skip(
    name: Name,
    message: Annotated[str, Argument(metavar="MESSAGE", help="Its id, from the last error.")],
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Give up the message that keeps failing."""
    _show(_change(db, name, "skip", messageId=message), as_json)


@group.command()
def remove(name: Name, yes: Yes = False, db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Remove a webhook, with its secret and its place in the log."""
    if not yes:
        ask(f"Remove the webhook {name}? This cannot be undone.", as_json)
    _change(db, name, "remove")
    print_result(as_json, {"removed": name}, f"Removed the webhook {name}.")


def _change(db: str, name: str, verb: str, **body: object) -> Any:
    from ops.staff.client import post

    return post(db, f"{PATH}/{quote(name, safe='')}/{verb}", body)


def _show(webhook: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(webhook)
        return
    backlog, error = webhook["backlog"], webhook["lastError"]
    facts = {
        "Address": webhook["url"],
        "Types": ", ".join(webhook["types"]),
        "Kinds": ", ".join(webhook["kinds"]),
        "Backlog": f"{backlog['messages']:,}{'+' * backlog['more']}"
        + _tail("since", backlog["since"]),
        "Delivered": f"{webhook['delivered']:,}" + _tail("last at", webhook["deliveredAt"]),
        "Last error": error
        and f"{error['problem']}, at {error['at']}" + _tail("message", error["messageId"]),
        "Cursor": webhook["cursor"],
    }
    heading = f"{webhook['name']}: {webhook['status']} {_WHY_PAUSED.get(webhook['pausedBy'], '')}"
    out.print(heading.rstrip(), style="bold")
    for label, fact in facts.items():
        if fact:
            out.print(f"  {label:<10}  {one_line(fact)}", soft_wrap=True)
    if "secret" in webhook:
        out.print(f"Signing secret, shown only this once: {webhook['secret']}", soft_wrap=True)


def _tail(label: str, value: str | None) -> str:
    return f", {label} {value}" if value else ""
