"""What an analyst can read."""

from typing import NamedTuple

from sqlalchemy import Connection, text

from persistence.apps import app_of
from persistence.projector import ledger
from persistence.projector.catalog import catalog_of
from rules.text import Phrase


class Readable(NamedTuple):
    name: str
    about: str
    columns: list[str]


def readable(connection: Connection) -> list[Readable]:
    catalog = catalog_of(app_of(connection))
    found = [Readable(one.name, one.about, one.table.c.keys()) for one in catalog.layouts]
    for view in catalog.views:
        nothing = connection.execute(text(f'SELECT * FROM "{view.name}" LIMIT 0'))
        found.append(Readable(view.name, view.about, list(nothing.keys())))
    about = Phrase("Streams that are left out, and why.").en
    return sorted([*found, Readable(ledger.problems.name, about, ledger.problems.c.keys())])
