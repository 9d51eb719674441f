"""Refuses to go on if a loose file, such as a studio's `events.py`, hides one of our packages."""

from importlib.util import find_spec
from pathlib import Path

_HOME = Path(__file__).resolve().parents[1]

for _name in ("actors", "events", "gateway", "migrations", "ops", "persistence", "rules"):
    _spec = find_spec(_name)
    if _spec and _spec.origin and Path(_spec.origin).resolve().parent != _HOME / _name:
        raise ImportError(
            f"{_spec.origin} has the name of Sagwan's own package `{_name}`, so only one of them "
            "can be imported; rename it, or move it into your game's package"
        )
