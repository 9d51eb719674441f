"""Does to a store what only a failing disk or a careless administrator could."""

from sqlalchemy import text


def tamper(connection, statement, **values):
    if connection.dialect.name == "postgresql":
        connection.execute(text("SET LOCAL session_replication_role = replica"))
        connection.execute(text(statement), values)
        return
    guarded = "tbl_name IN ('commits', 'archives', 'archived_commands')"
    listing = f"SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND {guarded}"
    triggers = connection.execute(text(listing)).all()
    for name, _ in triggers:
        connection.execute(text(f"DROP TRIGGER {name}"))
    connection.execute(text(statement), values)
    for _, definition in triggers:
        connection.execute(text(definition))
