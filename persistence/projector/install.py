"""Creates the tables and views that the projections declare. They need no migrations."""

from hashlib import sha256

from sqlalchemy import (
    ClauseElement,
    Column,
    Connection,
    MetaData,
    Table,
    Text,
    insert,
    inspect,
    select,
    update,
)
from sqlalchemy.schema import CreateIndex, CreateTable

from persistence import tail
from persistence.projector import grants, ledger, requests
from persistence.projector.catalog import Catalog
from persistence.projector.ledger import Progress

_INSTALL_LOCK = 0x5A67_0006

installed = Table(
    "projection_objects",
    MetaData(),
    Column("name", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("shape", Text, nullable=False),
)


def install(connection: Connection, catalog: Catalog) -> None:
    """Start a rebuild if any projection is new or changed. Only a table of new shape is emptied."""
    if connection.dialect.name == "postgresql":
        # An analyst's open transaction must not hold up the game's only writer for long.
        connection.exec_driver_sql("SET LOCAL lock_timeout = '1s'")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_INSTALL_LOCK})")
    reshaped = _create_objects(connection, catalog)
    if connection.dialect.name == "postgresql":
        grants.grant(connection, catalog)
    found = connection.execute(select(ledger.progress.c.edition)).first()
    if found is None:  # The rebuild brings in all that lies before the log's end.
        start = Progress(0, *tail.newest(connection, settled=True), catalog.edition, None, 0, 0)
        connection.execute(insert(ledger.progress), start._asdict())
    if found is None or reshaped or found.edition != catalog.edition:
        connection.execute(update(ledger.progress).values(edition=catalog.edition))
        requests.rebuild(connection)


def _create_objects(connection: Connection, catalog: Catalog) -> bool:
    """Returns whether any table is new."""
    installed.create(connection, checkfirst=True)
    tables = [*ledger.metadata.sorted_tables, *(layout.table for layout in catalog.layouts)]
    wanted = {(table.name, "TABLE", _digest(_ddl(connection, table))) for table in tables}
    # A view cannot outlive a table that it reads.
    under_views = str(sorted(wanted))
    wanted |= {(view.name, "VIEW", _digest(view.sql + under_views)) for view in catalog.views}

    schema = inspect(connection)
    present = {*schema.get_table_names(), *schema.get_view_names()}
    known = {tuple(row) for row in connection.execute(select(installed)) if row.name in present}
    if known == wanted:
        return False
    for name, kind, _ in sorted(known - wanted, key=lambda found: found[1] != "VIEW"):
        connection.exec_driver_sql(f'DROP {kind} "{name}"')
    new = {name for name, _, _ in wanted - known}
    for table in tables:
        if table.name in new:
            table.create(connection)
    for view in catalog.views:
        if view.name in new:
            statement = f'CREATE VIEW "{view.name}" AS {view.sql}'
            connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
    connection.execute(installed.delete())
    connection.execute(insert(installed).values(sorted(wanted)))
    return any(table.name in new for table in tables)


def _ddl(connection: Connection, table: Table) -> str:
    statements: list[ClauseElement] = [CreateTable(table), *map(CreateIndex, table.indexes)]
    return str(sorted(str(statement.compile(connection)) for statement in statements))


def _digest(definition: str) -> str:
    return sha256(definition.encode()).hexdigest()[:16]
