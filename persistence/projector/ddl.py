"""The SQL that makes a table. Compiling it costs more than running it, so that is done once."""

from collections.abc import Iterable

from sqlalchemy import Connection, Index, Table
from sqlalchemy.schema import CreateIndex, CreateTable


def statement_for(connection: Connection, part: Table | Index) -> str:
    key = "ddl", connection.dialect.name
    if key not in part.info:
        creation = CreateTable(part) if isinstance(part, Table) else CreateIndex(part)
        part.info[key] = str(creation.compile(connection))
    return str(part.info[key])


def create(connection: Connection, tables: Iterable[Table]) -> None:
    """With their indexes."""
    statements = []
    for table in tables:
        statements.append(statement_for(connection, table))
        statements += (statement_for(connection, index) for index in table.indexes)
    if statements and connection.dialect.name == "postgresql":
        statements = [";".join(statements)]  # One round trip.
    for statement in statements:
        connection.exec_driver_sql(statement)
