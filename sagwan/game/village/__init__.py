"""What lasts between runs: gold, traits, difficulties and mail. See `docs/village.md`.

It imports only what a studio may, and `make lint` holds it to that.
"""

from importlib.resources import files

from sagwan.game.village import (
    analytics,
    content,
    gold,
    mail,
    matches,
    results,
    rewinding,
    runs,
    traits,
)
from sagwan.game.village.state import Village, village

village.content(content.Tables, files(__name__) / "tables", check=content.problems)
village.catalog(content.VillageCatalog)(content.catalog)
village.routes(f"{__name__}.dashboard", templates=files(__name__) / "templates")

__all__ = [
    "Village",
    "analytics",
    "gold",
    "mail",
    "matches",
    "results",
    "rewinding",
    "runs",
    "traits",
    "village",
]
