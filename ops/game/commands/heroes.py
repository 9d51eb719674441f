"""Looking at heroes: `sagwan search`, `show`, `history` and `diff`."""

from typing import Annotated

import typer
from typer import Argument, Option

from ops.command_line.options import (
    DEFAULT_DB,
    At,
    Db,
    HeroArgument,
    Json,
    Lang,
    Zone,
    setting,
    time_option,
)
from ops.command_line.terminal import Failure, err, print_json, print_result, print_results
from persistence.apps import chosen_app

app = typer.Typer()


@app.command()
def search(
    text: Annotated[
        str,
        Argument(
            metavar="TEXT",
            help="Part of a name, a room code, or any hero's, player's or match's id.",
        ),
    ],
    db: Db = DEFAULT_DB,
    as_json: Json = False,
    after: Annotated[int, Option(min=0, max=10**6, help="Skip so many, for a later page.")] = 0,
) -> None:
    """Find heroes, 50 at a time."""
    from ops.command_line.lookup import reading
    from ops.game.heroes import found_view
    from ops.game.tables import found_table
    from persistence.game import search as store

    with reading(db) as connection:
        found, more = store.page_of(connection, text, after)
    print_results(as_json, map(found_view, found), found_table(found) if found else "Nothing fits.")
    if more:
        err.print(f"There are more. For the next page, add --after {more}")


@app.command()
def show(
    hero: HeroArgument,
    at: At = None,
    version: Annotated[int | None, Option(min=1, help="After this commit.")] = None,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Show a hero, now or at any earlier moment."""
    from events.hero import hero_stream
    from gateway.game.views import unnamed_view
    from ops.command_line.lookup import hero_called, reading
    from ops.game.tables import hero_sheet
    from ops.staff.streams import revealed
    from persistence.game.models import HERO
    from persistence.integrity import traces
    from persistence.streams import log
    from persistence.streams.replay import replay

    with reading(db) as connection:
        hero_id = hero_called(connection, hero)
        stream = hero_stream(hero_id)
        # From the first commit, so that what is shown has passed every hash.
        then = replay(connection, HERO, stream, version=version, at=at, use_snapshot=False)
        view = revealed(connection, unnamed_view(then.state.character)) if then.state else None
        if (newest := log.recorded_head(connection, stream)) is None:
            raise traces.lost(stream)
    if at is None and version is not None and then.head.version < version:
        if version > newest.version:
            raise Failure(f"the hero's newest version is {newest.version}")
        raise Failure(f"version {version} was lost in a repair; `sagwan history` shows the gap")
    if then.state is None or view is None:
        raise Failure("the hero did not exist yet at that time")
    print_result(as_json, view, hero_sheet(view, then.head.at, then.state.deleted))


@app.command()
def history(
    hero: HeroArgument,
    since: Annotated[int | None, time_option("SINCE", "From this time on.")] = None,
    until: Annotated[int | None, time_option("UNTIL", "Up to and including this time.")] = None,
    types: Annotated[
        list[str] | None, setting("--type", "Only such events, such as Damaged. Repeatable.")
    ] = None,
    lang: Lang = "en",
    zone: Zone = None,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """List what happened to a hero, oldest first. Without --type or --json, combat is summed up."""
    from events.base import name_of
    from ops.command_line.lookup import hero_called, reading, words_for
    from ops.command_line.tables import warn_of_damage
    from ops.game.heroes import health_of, names_by_version
    from ops.game.story.words import Words
    from ops.game.tables import print_history
    from persistence.game import history as store
    from persistence.game import timeline

    wanted = {_event_name(text) for text in types or ()}
    with reading(db) as connection:
        hero_id = hero_called(connection, hero)
        warn_of_damage(health_of(connection, hero_id))
        records = store.history(connection, hero_id, since, until)
        records = (record for record in records if not wanted or name_of(record.event) in wanted)
        if as_json:
            for record in records:
                print_json(record)
        else:
            words = Words.of(words_for(connection, lang, zone))
            remarks = timeline.remarks(connection, hero_id)
            names = names_by_version(connection, hero_id)
            print_history(
                records, hero_id, fold_combat=not wanted, words=words, remarks=remarks, names=names
            )


@app.command()
def diff(
    hero: HeroArgument,
    since: Annotated[int, time_option("SINCE", "The earlier moment.")],
    until: Annotated[int | None, time_option("UNTIL", "The later one. Without it, now.")] = None,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Show what differs between a hero at two moments."""
    from events.hero import hero_stream
    from ops.command_line.lookup import hero_called, reading, served_content
    from ops.command_line.tables import differences_table, warn_of_damage
    from ops.game.heroes import health_of
    from ops.game.story.differences import differences
    from ops.game.story.words import Words
    from persistence.game.models import HERO
    from persistence.streams.replay import replay

    with reading(db) as connection:
        stream = hero_stream(hero_id := hero_called(connection, hero))
        warn_of_damage(health_of(connection, hero_id))
        before, after = (replay(connection, HERO, stream, at=at).state for at in (since, until))
        words = Words(served_content(connection))
    if before is None or after is None:
        raise Failure("the hero did not exist yet at that time")
    found = differences(before.character, after.character, words)
    print_results(as_json, found, differences_table(found) if found else "Nothing differs.")


def _event_name(text: str) -> str:

    for name in chosen_app().codec.types:
        if name.casefold() == text.casefold():
            return name
    known = ", ".join(sorted(chosen_app().codec.types))
    raise typer.BadParameter(f"{text!r} is none of {known}", param_hint="--type")
