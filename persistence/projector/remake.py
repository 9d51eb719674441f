"""Recreates projections on PostgreSQL, which cannot drop a table or view that a view reads.

A table or view that analysts have built on is altered in place, which keeps their views whoever
owns them. A view that has to be dropped is recreated if the server's role may do that, and
otherwise the log names it.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import structlog
from sqlalchemy import Connection, Table, inspect, text
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.schema import CreateColumn

from persistence.errors import first_line
from persistence.projector import ddl
from persistence.projector.definition import View

logger = structlog.get_logger()

_NULLS = text("""
    SELECT string_agg(format('NULL::%s AS %I', format_type(atttypid, atttypmod), attname), ', '
        ORDER BY attnum)
    FROM pg_attribute WHERE attrelid = quote_ident(:name)::regclass AND attnum > 0
""")

# Each view that reads ours, after the views that it reads, with the SQL that makes it again.
_READERS = text("""
    WITH RECURSIVE reader(oid, depth) AS (
        SELECT quote_ident(name)::regclass::oid, 0 FROM unnest(CAST(:ours AS text[])) AS name
        UNION
        SELECT ev_class, depth + 1 FROM reader
        JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = reader.oid
        JOIN pg_rewrite AS r ON classid = 'pg_rewrite'::regclass AND objid = r.oid
        WHERE ev_class <> reader.oid AND depth < 50
    )
    SELECT c.oid, name, relkind = 'm' AS materialized, pg_get_userbyid(relowner) AS owner, query,
        ARRAY[
            format('CREATE %s %s %s AS %s %s', kind, name,
                'WITH (' || array_to_string(reloptions, ', ') || ')', query,
                CASE relkind WHEN 'm' THEN 'WITH NO DATA' END),
            format('ALTER %s %s OWNER TO %s', kind, name, relowner::regrole),
            format('COMMENT ON %s %s IS %L', kind, name, obj_description(c.oid, 'pg_class'))
        ] || ARRAY(
            SELECT format('GRANT %s ON %s TO %s %s', privilege_type, name,
                CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
                CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
            FROM aclexplode(relacl)
        ) || ARRAY(
            SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = c.oid
        ) AS statements
    FROM (SELECT oid, max(depth) AS depth FROM reader GROUP BY 1 HAVING min(depth) > 0) AS theirs
    JOIN pg_class AS c USING (oid), LATERAL (
        SELECT format('%s.%I', relnamespace::regnamespace, relname) AS name,
            CASE relkind WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'VIEW' END AS kind,
            rtrim(pg_get_viewdef(c.oid), ';') AS query
    ) AS parts
    WHERE relkind IN ('v', 'm') ORDER BY depth
""")
_EXISTS = text("SELECT 1 FROM pg_class WHERE oid = :oid")


def remake(
    connection: Connection,
    stale: Mapping[str, str],
    tables: Sequence[Table],
    views: Sequence[View],
    ours: Collection[str],
) -> None:
    """Replace the `stale` objects, given with their kinds, by these empty tables and views."""
    run = partial(_run, connection)
    readers = connection.execute(_READERS, {"ours": list(ours)}).all()
    with _logging_cascades(connection):
        # Make each stale view select only nulls: views on it survive, and its tables are freed.
        for name in (name for name, kind in stale.items() if kind == "VIEW"):
            nulls = connection.scalar(_NULLS, {"name": name})
            run(f'CREATE OR REPLACE VIEW "{name}" AS SELECT {nulls}')
        kinds = {one.name: "TABLE" for one in tables} | {one.name: "VIEW" for one in views}
        for name, kind in stale.items() - kinds.items():
            run(f'DROP {kind} "{name}" CASCADE')
        for table in tables:
            if stale.get(table.name) == "TABLE":
                _replace_table(connection, table)
        ddl.create(connection, [table for table in tables if stale.get(table.name) != "TABLE"])
        for view in views:
            definition = f'VIEW "{view.name}" AS {view.sql}'
            if stale.get(view.name) != "VIEW":
                run(f"CREATE {definition}")
            elif _refusal(connection, partial(run, f"CREATE OR REPLACE {definition}")):
                run(f'DROP VIEW "{view.name}" CASCADE', f"CREATE {definition}")
    for reader in readers:
        if not connection.scalar(_EXISTS, {"oid": reader.oid}):
            _restore(connection, reader)


def _replace_table(connection: Connection, table: Table) -> None:
    if _refusal(connection, partial(table.drop, connection)):
        if not _refusal(connection, partial(_alter, connection, table)):
            return
        _run(connection, f'DROP TABLE "{table.name}" CASCADE')
    table.create(connection)


def _alter(connection: Connection, table: Table) -> None:
    """Empty the table and give it its new shape. New columns come last."""
    run, schema = partial(_run, connection), inspect(connection)
    alter, key = f'ALTER TABLE "{table.name}"', table.primary_key.columns.keys()
    found = {column["name"]: str(column["type"]) for column in schema.get_columns(table.name)}
    wanted = {column.name: column.type.compile(connection.dialect) for column in table.c}
    kept = {name for name, _ in found.items() & wanted.items()}
    old_key = schema.get_pk_constraint(table.name)
    same_key = old_key["constrained_columns"] == key and kept.issuperset(key)

    run(f'TRUNCATE "{table.name}"')
    for index in schema.get_indexes(table.name):
        if str(index["name"]).startswith(f"{table.name}_by_"):
            run(f'DROP INDEX "{index["name"]}"')
    if old_key["name"] and not same_key:
        run(f'{alter} DROP CONSTRAINT "{old_key["name"]}" CASCADE')
    run(*(f'{alter} DROP "{name}" CASCADE' for name in found.keys() - kept))
    for column in table.c:
        if column.name not in kept:
            run(f"{alter} ADD {CreateColumn(column).compile(connection)}")
        elif not (column.primary_key and same_key):
            run(f'{alter} ALTER "{column.name}" {"DROP" if column.nullable else "SET"} NOT NULL')
    if key and not same_key:
        quoted = ", ".join(f'"{name}"' for name in key)
        run(f"{alter} ADD PRIMARY KEY ({quoted})")
    for new_index in table.indexes:
        new_index.create(connection)


def _restore(connection: Connection, view: Any) -> None:
    """Recreates a view under its own owner. Under the server's role it could read any table."""
    if problem := _refusal(connection, partial(_run, connection, *view.statements)):
        logger.error(
            "a view was dropped with a projection, and its owner must make it again",
            view=view.name,
            owner=view.owner,
            problem=problem,
            definition=view.query,
        )
    elif view.materialized:
        logger.warning("a materialized view was made again, and needs a REFRESH", view=view.name)


@contextmanager
def _logging_cascades(connection: Connection) -> Iterator[None]:
    """PostgreSQL's notices also name the functions and constraints that went."""

    def tell(notice: Any) -> None:
        what = notice.message_detail or notice.message_primary
        logger.warning("making a projection anew dropped what depended on it", what=what)

    driver: Any = connection.connection.driver_connection
    driver.add_notice_handler(tell)
    try:
        yield
    finally:
        driver.remove_notice_handler(tell)


def _refusal(connection: Connection, change: Callable[[], None]) -> str | None:
    """Tries a change, and returns why it was refused. A lock or an outage raises instead."""
    try:
        with connection.begin_nested():
            change()
    except OperationalError:
        raise
    except DBAPIError as error:
        return first_line(error)
    return None


def _run(connection: Connection, *statements: str) -> None:
    for statement in statements:
        connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
