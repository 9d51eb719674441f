"""A feature's own SQL on the projections, for a command that is answered from them."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, text

MAX_ROWS = 1000


def rows_of(connection: Connection, sql: str, values: Mapping[str, object]) -> list[dict[str, Any]]:
    """Raises ValueError beyond `MAX_ROWS`, rather than silently cut the result short."""
    with connection.execute(text(sql), values) as result:
        rows = result.mappings().fetchmany(MAX_ROWS + 1)
    if len(rows) > MAX_ROWS:
        raise ValueError(f"a command's query gave more than {MAX_ROWS:,} rows; add a LIMIT")
    return list(map(dict, rows))
