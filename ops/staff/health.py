"""Damage in the streams that staff are looking at, which their states and histories may hide."""

from collections.abc import Callable

from msgspec.structs import asdict, replace

from gateway.recordings import Damage
from ops.staff.retelling import Say
from ops.staff.streams import State
from persistence.accounts import privacy
from persistence.db.database import Connection
from persistence.integrity.health import Fault, Health, check
from rules.text import Phrase

_DAMAGED = Phrase("{stream} is damaged at version {version}: {problem}.")
_IN_QUARANTINE = Phrase(
    "{stream} is in quarantine, so entries may be missing. "
    "It is damaged at version {version}: {problem}."
)


def of_player(connection: Connection, player_id: str) -> Health:
    held = privacy.streams_of(connection, player_id)
    own = [one.stream for one in held if one.owns]
    return check(connection, own, (one.stream for one in held))


def with_damage(connection: Connection, state: State) -> State:
    """Also that which lies before the snapshot that the state came from."""
    if state.damage is None:
        for fault in check(connection, [state.stream]).damage:
            if fault.stream == state.stream:
                return replace(state, damage=Damage(fault.stream, fault.version, fault.problem))
    return state


def sentences(health: Health, say: Say, retell: Callable[[str], str] = str) -> list[str]:
    def told(fault: Fault) -> str:
        phrase = _IN_QUARANTINE if fault.quarantined else _DAMAGED
        return say(phrase, **asdict(fault) | {"problem": retell(fault.problem)})

    return list(map(told, health.damage))
