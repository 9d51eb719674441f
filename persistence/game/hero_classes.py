"""How many heroes have each class."""

from sqlalchemy import Connection, func, select

from persistence.projector.catalog import table_of


def count(connection: Connection) -> dict[tuple[str, str | None], int]:
    """By base class and advanced class. It is as current as the `heroes` projection."""
    heroes = table_of(connection, "heroes").c
    classes = (heroes["class"], heroes.advanced_class)
    rows = connection.execute(select(*classes, func.count()).group_by(*classes))
    return {(base, path): number for base, path, number in rows}
