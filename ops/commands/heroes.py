"""`sagwan show` and `sagwan history`."""

from typing import Annotated

import typer
from typer import Argument, Option

from events.times import from_iso
from ops.terminal import DEFAULT_DB, Db, Failure, Json, out, print_json

app = typer.Typer()

HeroArgument = Annotated[str, Argument(metavar="HERO", help="An id or a name.")]


def _time(text: str) -> int:
    try:
        return from_iso(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def _time_option(name: str, help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = Option(
        envvar=f"SAGWAN_{name}", parser=_time, metavar="TIME", help=help
    )
    return option


@app.command()
def show(
    hero: HeroArgument,
    at: Annotated[int | None, _time_option("AT", "ISO 8601; UTC unless it has an offset.")] = None,
    version: Annotated[
        int | None, Option(envvar="SAGWAN_VERSION", min=1, help="After this commit.")
    ] = None,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Show a hero, now or at any earlier moment."""
    from events.streams import hero_stream
    from gateway.views import hero_view
    from ops.lookup import hero_called
    from ops.sheets import hero_sheet
    from persistence import personal
    from persistence.database import Access, Database
    from persistence.models import HERO
    from persistence.replay import replay

    with Database(db, Access.READ) as database, database.reading() as connection:
        hero_id = hero_called(connection, hero)
        stream = hero_stream(hero_id)
        # From the first commit, so that what is shown has passed every hash.
        then = replay(connection, HERO, stream, version=version, at=at, use_snapshot=False)
        names = personal.names_of(connection, [hero_id])
    if then.state is None:
        raise Failure("the hero did not exist yet at that time")
    if at is None and version is not None and then.head.version < version:
        raise Failure(f"the hero's newest version is {then.head.version}")
    view = hero_view(then.state.character, names)
    if as_json:
        print_json(view)
    else:
        out.print(hero_sheet(view, then.head.at))


@app.command()
def history(
    hero: HeroArgument,
    since: Annotated[int | None, _time_option("SINCE", "From this time on.")] = None,
    until: Annotated[int | None, _time_option("UNTIL", "Up to and including this time.")] = None,
    types: Annotated[
        list[str] | None,
        Option(
            "--type", envvar="SAGWAN_TYPE", help="Only such events, such as Damaged. Repeatable."
        ),
    ] = None,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """List what happened to a hero, oldest first. Without --type or --json, combat is summed up."""
    from events.base import name_of
    from ops.lookup import hero_called
    from ops.sheets import print_history
    from persistence import history as store
    from persistence.database import Access, Database

    wanted = {_event_name(text) for text in types or ()}
    with Database(db, Access.READ) as database, database.reading() as connection:
        hero_id = hero_called(connection, hero)
        records = store.history(connection, hero_id, since, until)
        records = (record for record in records if not wanted or name_of(record.event) in wanted)
        if as_json:
            for record in records:
                print_json(record)
        else:
            print_history(records, hero_id, fold_combat=not wanted)


def _event_name(text: str) -> str:
    from events.codec import CODEC

    for name in CODEC.types:
        if name.casefold() == text.casefold():
            return name
    known = ", ".join(sorted(CODEC.types))
    raise typer.BadParameter(f"{text!r} is none of {known}", param_hint="--type")
