"""What each node of a cluster can read, so that a newer one holds back what an older one cannot.

A format is a name, such as `event:XpGained/2`. Those of events, letters and dictionaries are found
by themselves. A release reads all that earlier ones wrote, so the names only grow.
"""

from collections.abc import Iterable
from typing import get_args

from sqlalchemy import Connection, select

from events.base import Commit, name_of
from events.codec import CODEC
from events.letters import Letter
from persistence.db.schema import nodes
from persistence.errors import Withheld
from persistence.streams.packing import CURRENT_DICTIONARY
from persistence.streams.rows import Row

FEATURES: frozenset[str] = frozenset()
"""Name here any other change that an older node would misread, such as rows that it needs being
deleted, and call `require` where the change is made."""

_FIRST_EVENTS = """
    Absorbed Advanced AdvancementOpened AdvancementUndone ArenaOpened Attacked Awakened
    AwakeningsOffered BallPickedUp BallThrown Banned BlowLanded BossAnswered BossAwoke
    BossOpened CardPicked CardsOffered CharacterChanged ChestDropped ChestOpened ComboLinked
    Damaged Dashed DeathExplained Despawned Died Dodged Enhanced Erased Evaded Healed
    HeroCreated HostChanged Interrupted JumpQueued Jumped LairOpened Landed LastEnemyEntered
    Launched LevelLowered LeveledUp MatchEnded MatchStarted Moved Noted Noticed Parried
    ParryRaised PhaseChanged PhaseCleared Pierced PlayerAdvanced PlayerDisconnected PlayerJoined
    PlayerLeft PlayerReconnected Pulled Pursued Reaimed Rebalanced Recovered Refitted
    RespawnScheduled Respawned RoomClosed RoomCreated RunLeveledUp RunOpened RunXpGained Seated
    Seeded Shaken SkillUsed SpReset SpSpent Spawned StatusApplied Steered SteppedOff Struck
    Summoned SynergyReached Telegraphed TierReset Unbanned Unseated Veered WaveCleared
    WaveStarted XpAwarded XpGained XpTakenBack
"""
FIRST_RELEASE = frozenset(
    [f"event:{name}/1" for name in _FIRST_EVENTS.split()]
    + [f"letter:{name}" for name in ("NoteSeat", "ForgetSeat", "PayXp", "RefreshCharacter")]
    + ["dictionary:1"]
)
"""Every node reads these. The first release's nodes record nothing, so this never changes."""


def of_commit(commit: Commit, row: Row) -> list[str]:
    names = [f"event:{name_of(event)}/{event.schema_version}" for event in commit.events]
    return names if row.packed is None else [*names, f"dictionary:{row.packed[0]}"]


def of_letter(letter: Letter | type[Letter]) -> str:
    return f"letter:{letter.__struct_config__.tag}"


NEWER = (
    FEATURES.union(
        (
            f"event:{name}/{version}"
            for name, kind in CODEC.types.items()
            for version in range(1, kind.schema_version + 1)
        ),
        map(of_letter, get_args(Letter)),
        (f"dictionary:{number}" for number in range(1, CURRENT_DICTIONARY + 1)),
    )
    - FIRST_RELEASE
)
"""What this release reads and the first one does not."""


def recorded() -> str:
    """For this node's row in `nodes`."""
    return " ".join(sorted(NEWER))


def withheld(connection: Connection) -> frozenset[str]:
    """This release's formats that some node of the cluster cannot read."""
    listed = connection.scalars(select(nodes.c.formats).distinct())
    return NEWER - NEWER.intersection(*((names or "").split() for names in listed))


def require(connection: Connection, name: str) -> None:
    """Raises `Withheld` unless every node reads the format. Call it in the change's transaction."""
    refuse_any([name], withheld(connection))


def refuse_any(names: Iterable[str], among: frozenset[str]) -> None:
    if found := among.intersection(names):
        raise Withheld(f"an older node cannot read {', '.join(sorted(found))}; finish the deploy")
