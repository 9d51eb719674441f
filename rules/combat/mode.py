"""The one interface behind which a game mode plugs in."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Generic, Protocol

from typing_extensions import TypeVar

from events.base import Event, Value
from events.character import Character
from rules.combat.commands import Action, Input, Setup
from rules.combat.geometry import Point
from rules.combat.state import Body, P
from rules.content import Content
from rules.content.combat import Skill
from rules.refusal import Refusal


class Hit(Value, frozen=True):
    source: str
    target: str
    amount: int
    cause: str
    crit: bool = False


class _HasContent(Protocol):
    content: Content


S = TypeVar("S", bound=_HasContent, default=Any)
"""The scene that a mode's rules are given. It is a parameter, since a `Scene` holds its mode."""


class Mode(ABC, Generic[P, S]):
    """A mode holds no state itself. What it remembers is its progress, folded from its events."""

    max_players: int
    blank: P
    """The progress at `MatchStarted`."""

    @abstractmethod
    def evolve(self, progress: P, event: Event, t: int) -> P:
        """Sees every event of the room. Like any fold, it takes no content."""

    @abstractmethod
    def map_size(self, content: Content) -> tuple[int, int]: ...

    @abstractmethod
    def begin(self, scene: S, setup: Setup, previous: P | None) -> Refusal | None:
        """Puts the party on the map. `previous` is from the room's last match, if of this mode."""

    @abstractmethod
    def tick(self, scene: S, inputs: Mapping[str, Input]) -> None: ...

    @abstractmethod
    def act(self, scene: S, hero: Body, action: Action) -> Refusal | None:
        """Either emits at least one event, or refuses."""

    @abstractmethod
    def update_hero(self, scene: S, character: Character) -> None:
        """A hero's stats or skills have changed in mid-match."""

    def pay_earnings(self, scene: S) -> None:
        """The server is ending the match early: award what is earned and not yet paid."""
        return

    def is_paused(self, progress: P) -> bool:
        return False

    def skill(self, scene: S, caster: Body, skill_id: str) -> Skill:
        """What an id stands for. A mode may make its own skills, by phase or by card level."""
        return scene.content.skills[skill_id]

    def drift(self, scene: S, hero: Body) -> Point:
        """A velocity that is added to a walking hero's own, such as suction."""
        return 0, 0

    def weigh(self, scene: S, hit: Hit) -> Hit:
        """Changes a hit after every boost and before shields. An amount of 0 misses."""
        return hit

    def after_hit(self, scene: S, hit: Hit, target: Body) -> None:
        """A hit has cost HP. `target` is as it was just before, for by now it may be gone."""
        return
