"""Runs an analyst's SQL. The database itself keeps it to reading projections."""

from sqlalchemy import URL

from persistence.query.answer import Answer, Limits, QueryRefused, collect

__all__ = ["Answer", "Limits", "QueryRefused", "run"]


def run(url: URL, sql: str, limits: Limits) -> Answer:
    """Blocks, on a connection of its own that it closes again. Raises `QueryRefused`."""
    if not sql.strip(" \t\r\n;") or not all(map(_is_text, sql)):
        raise QueryRefused("the query is empty, or holds characters that are not text")
    if url.get_backend_name() == "postgresql":
        from persistence.query.postgres import rows_of  # Its driver is optional.
    else:
        from persistence.query.sqlite import rows_of
    with rows_of(url, sql, limits) as (columns, rows):
        return collect(columns, rows, limits)


def _is_text(character: str) -> bool:
    return character != "\0" and not "\ud800" <= character <= "\udfff"
