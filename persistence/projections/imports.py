"""Which heroes came from another system."""

from typing import ClassVar

from events.hero import HeroCreated
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, Time, on

CALLER = "import"
"""Stands in the log for whoever imported a hero."""


class HeroImport(TableRow):
    """Each hero that was imported, also at level 1."""

    table = "hero_imports"
    key = ("hero_id",)

    hero_id: str
    imported_at: Time


class HeroImports(Projection):
    follows: ClassVar[str] = "hero"
    edition = 1

    @on(HeroCreated)
    def created(self, event: HeroCreated, stamp: Stamp) -> Rows:
        if stamp.caller == CALLER:
            yield HeroImport(event.hero, stamp.at)
