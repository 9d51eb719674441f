"""Creates the tables and views that the projections declare. They need no migrations."""

from hashlib import sha256
from typing import Any

import structlog
from sqlalchemy import (
    Column,
    Connection,
    Index,
    MetaData,
    Table,
    Text,
    insert,
    inspect,
    select,
    update,
)
from sqlalchemy.exc import OperationalError

from persistence.db.changes import apply, inserts
from persistence.db.schema import heads
from persistence.projector import ddl, grants, ledger, requests
from persistence.projector.catalog import Catalog
from persistence.projector.definition import View
from persistence.projector.ledger import Progress
from persistence.projector.remake import remake
from persistence.streams import tail

MOST_ROWS_TO_INDEX = 1_000_000
"""Play waits while an index is built. A larger table is emptied instead, and filled bit by bit."""

logger = structlog.get_logger()

_INSTALL_LOCK = 0x5A67_0006

installed = Table(
    "projection_objects",
    MetaData(),
    Column("name", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("shape", Text, nullable=False),
)
_record = inserts(installed)


def install(connection: Connection, catalog: Catalog) -> None:
    """Start a rebuild if any projection is new or changed. Only a table of new shape is emptied."""
    if connection.dialect.name == "postgresql":
        # An analyst's open transaction must not hold up the game's only writer for long.
        connection.exec_driver_sql("SET LOCAL lock_timeout = '1s'")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_INSTALL_LOCK})")
    if is_first := not inspect(connection).has_table(installed.name):
        ddl.create(connection, [installed])
    reshaped = _create_objects(connection, catalog)
    if connection.dialect.name == "postgresql":
        grants.grant(connection, catalog)
    found = connection.execute(select(ledger.progress.c.edition)).first()
    if found is None:  # The rebuild covers the log up to its present end.
        start = Progress(0, *tail.newest(connection, settled=True), catalog.edition, None, 0, 0)
        connection.execute(insert(ledger.progress), start._asdict())
        if is_first and connection.execute(select(heads).limit(1)).first() is None:
            return  # A new store has nothing to rebuild.
    if found is None or reshaped or found.edition != catalog.edition:
        connection.execute(update(ledger.progress).values(edition=catalog.edition))
        requests.rebuild(connection)
    elif streams := ledger.too_new(connection):  # This release may be able to read them.
        requests.refold(connection, streams)


def _create_objects(connection: Connection, catalog: Catalog) -> bool:
    """Returns whether any table is new."""
    tables = [*ledger.metadata.sorted_tables, *(layout.table for layout in catalog.layouts)]
    tables += (ranking.table for ranking in catalog.rankings)
    wanted = {(one.name, "TABLE", _digest(_ddl(connection, one, one.indexes))) for one in tables}
    # A view cannot outlive a table that it reads.
    under_views = str(sorted(wanted))
    wanted |= {(view.name, "VIEW", _digest(view.sql + under_views)) for view in catalog.views}

    schema = inspect(connection)
    present = {*schema.get_table_names(), *schema.get_view_names()}
    known = {tuple(row) for row in connection.execute(select(installed)) if row.name in present}
    if known == wanted:
        return False
    stale = {name: kind for name, kind, _ in known - wanted}
    new = {name for name, _, _ in wanted - known}
    for table in tables:
        if stale.get(table.name) == "TABLE" and _add_indexes(connection, table, known):
            del stale[table.name]
            new.remove(table.name)
    new_tables = [table for table in tables if table.name in new]
    new_views = [view for view in catalog.views if view.name in new]
    if connection.dialect.name == "postgresql":
        remake(connection, stale, new_tables, new_views, [name for name, _, _ in known])
    else:
        _remake_on_sqlite(connection, stale, new_tables, new_views)
    for ranking in catalog.rankings:
        if new & {ranking.rows, ranking.name}:
            ranking.install(connection)
    connection.execute(installed.delete())
    apply(connection, [_record(str(name), *rest) for name, *rest in sorted(wanted)])
    return bool(new_tables)


def _add_indexes(connection: Connection, table: Table, known: set[tuple[Any, ...]]) -> bool:
    """Returns True if the table lacked only indexes, in which case it keeps its rows."""
    names = {index["name"] for index in inspect(connection).get_indexes(table.name)}
    present = {index for index in table.indexes if index.name in names}
    if (table.name, "TABLE", _digest(_ddl(connection, table, present))) not in known:
        return False
    if connection.scalar(select(1).select_from(table).offset(MOST_ROWS_TO_INDEX).limit(1)):
        return False
    for index in table.indexes - present:
        index.create(connection)
    return True


def _remake_on_sqlite(
    connection: Connection, stale: dict[str, str], tables: list[Table], views: list[View]
) -> None:
    """SQLite keeps a view whatever becomes of what it reads, so it may stop working."""
    run, quote = connection.exec_driver_sql, connection.dialect.identifier_preparer.quote
    for name, kind in stale.items():
        run(f'DROP {kind} "{name}"')
    ddl.create(connection, tables)
    for view in views:
        run(f'CREATE VIEW "{view.name}" AS {view.sql}')
    for name in inspect(connection).get_view_names():
        try:
            run(f"SELECT * FROM {quote(name)} LIMIT 0")
        except OperationalError as error:
            logger.error(
                "a view no longer fits the projections", view=name, problem=str(error.orig)
            )


def _ddl(connection: Connection, table: Table, indexes: set[Index]) -> str:
    parts: list[Table | Index] = [table, *indexes]
    texts = [ddl.statement_for(connection, part) for part in parts]
    return str(sorted([*texts, *table.info.get("triggers", ())]))


def _digest(definition: str) -> str:
    return sha256(definition.encode()).hexdigest()[:16]
