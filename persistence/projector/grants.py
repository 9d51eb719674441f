"""Who may read projections on PostgreSQL. The server needs no right to create a role for this."""

import structlog
from sqlalchemy import Connection, text
from sqlalchemy.exc import ProgrammingError

from persistence.projector.catalog import Catalog

logger = structlog.get_logger()

READERS = "sagwan_readers"
"""An administrator may create this role for people and BI tools."""

QUERY_ROLES = ("pg_database_owner", "sagwan_query")
"""Roles that may own the query function. The first is built in, has the database's owner as its
member, and can read no table until it is granted one."""

_SIGNATURE = "projection_query(text, bigint, bigint, bigint)"

# The function computes every row itself. A returned cursor would run with the caller's rights.
_FUNCTION = """
CREATE FUNCTION projection_query(query text, max_rows bigint, max_value bigint, max_bytes bigint)
RETURNS SETOF text LANGUAGE plpgsql SECURITY DEFINER SET search_path = {schema}, pg_temp AS $$
DECLARE
    answer refcursor;
    found_row record;
    line text;
BEGIN
    -- A restored dump may have given this function to the server's own role.
    IF has_any_column_privilege('settings', 'SELECT') THEN
        RAISE 'projection_query has too many rights; `sagwan rebuild` puts that right';
    END IF;
    OPEN answer NO SCROLL FOR EXECUTE query;
    FOR _ IN 1..max_rows LOOP
        FETCH answer INTO found_row;
        EXIT WHEN NOT FOUND;
        line := row_to_json(found_row);
        max_bytes := max_bytes - octet_length(line);
        IF max_bytes < 0 OR octet_length(line) > max_value THEN
            RAISE program_limit_exceeded;
        END IF;
        RETURN NEXT line;
    END LOOP;
    CLOSE answer;
END $$
"""

_MEMBER = text("SELECT pg_has_role(oid, 'MEMBER') FROM pg_roles WHERE rolname = :role")


def grant(connection: Connection, catalog: Catalog) -> None:
    """Rights go when a table is made anew, so this runs at every start and rebuild."""
    run = connection.exec_driver_sql
    objects = ", ".join(f'"{name}"' for name in sorted(catalog.readable))
    schema = connection.scalar(text("SELECT quote_ident(current_schema())"))
    if connection.scalar(_MEMBER, {"role": READERS}) is not None:
        run(f"GRANT SELECT ON {objects} TO {READERS}")
    role = next((role for role in QUERY_ROLES if connection.scalar(_MEMBER, {"role": role})), None)
    if role is None:
        return
    try:
        with connection.begin_nested():
            # Owning a function takes CREATE. Queries cannot use it: they run read-only.
            run(f"GRANT USAGE, CREATE ON SCHEMA {schema} TO {role}")
            run(f"GRANT SELECT ON {objects} TO {role}")
            run(f"DROP FUNCTION IF EXISTS {_SIGNATURE}")
            run(_FUNCTION.format(schema=schema))
            run(f"REVOKE ALL ON FUNCTION {_SIGNATURE} FROM PUBLIC")
            run(f"ALTER FUNCTION {_SIGNATURE} OWNER TO {role}")
    except ProgrammingError as error:  # The projections themselves must not wait on this.
        logger.warning("queries are not set up", role=role, error=str(error.orig))
