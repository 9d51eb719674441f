"""What a lossy repair leaves in a stream of any kind."""

from events.base import Commit, Event
from events.character import Character


class Recovered(Event, frozen=True, tag="Recovered"):
    """Versions `lost_from` to `lost_to` are gone for good. It opens the commit that follows them.

    A hero goes on from the state that it carries. A room or boss stands where its last good commit
    left it, and ends there.
    """

    lost_from: int
    lost_to: int
    state_version: int
    """The last commit whose effects were kept, or 0 if nothing is left of the stream."""
    player_id: str | None = None
    character: Character | None = None
    rooms: tuple[str, ...] = ()


def recovery_in(commit: Commit) -> Recovered | None:
    first = commit.events[0] if commit.events else None
    return first if isinstance(first, Recovered) else None
