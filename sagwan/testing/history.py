"""All that a test has written to its store."""

from collections.abc import Mapping
from typing import Any, TypeVar

from events.base import Commit, Event
from events.streams import id_of, kind_of
from persistence.projector import reading
from persistence.streams import log
from rules.features.feature import Feature
from sagwan.testing.decisions import require_storable
from sagwan.testing.simulator.store import Disk

S = TypeVar("S")
E = TypeVar("E", bound=Event)


class History:
    """As the rules see it, so personal text is a reference."""

    def __init__(self, disk: Disk, notes: Mapping[str, Any] | None = None) -> None:
        self.database = database = disk.database
        self.app, self.notes = database.app, notes or {}
        self.commits: dict[str, list[Commit]] = {}
        """By stream."""
        self.versions: dict[str, list[Any]] = {}
        """By stream, the state at each version. At 0 it is None."""
        with database.reading() as connection:
            for stream, version in disk.heads.items():
                self.commits[stream] = log.read(connection, stream, 0, version)
                states = self.versions[stream] = [None]
                for commit in self.commits[stream]:
                    states.append(self.app.model_of(stream).fold(states[-1], commit))
                require_storable(self.app.model_of(stream), states[-1])

    def states(self, feature: Feature[S] | str) -> dict[str, S]:
        """The last state of each of its streams, by id. `"room"` gives the rooms."""
        kind = feature if isinstance(feature, str) else feature.name
        if kind not in self.app.models:
            raise LookupError(f"{self.app} has no streams of the kind {kind}")
        found = self.versions.items()
        return {id_of(stream): states[-1] for stream, states in found if kind_of(stream) == kind}

    def events(self, kind: type[E]) -> list[tuple[str, E]]:
        """Each event of a type, with its stream's id. Those of one stream are in order."""
        return [
            (id_of(stream), event)
            for stream, commits in self.commits.items()
            for commit in commits
            for event in commit.events
            if isinstance(event, kind)
        ]

    def sql(self, query: str, **values: object) -> list[dict[str, Any]]:
        """At most 1,000 rows of the projections. Each `:name` is one of the `values`."""
        with self.database.reading() as connection:
            return reading.rows_of(connection, query, values)
