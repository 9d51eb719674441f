"""The one interface behind which a game mode plugs in."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Generic

from events.base import Event, Value
from events.character import Character
from rules.combat.commands import Action, Input, Setup
from rules.combat.geometry import Point
from rules.combat.scene import Scene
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


class Mode(ABC, Generic[P]):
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
    def begin(self, scene: Scene[P], setup: Setup, previous: P | None) -> Refusal | None:
        """Puts the party on the map. `previous` is from the room's last match, if of this mode."""

    @abstractmethod
    def tick(self, scene: Scene[P], inputs: Mapping[str, Input]) -> None: ...

    @abstractmethod
    def act(self, scene: Scene[P], hero: Body, action: Action) -> Refusal | None:
        """Either emits at least one event, or refuses."""

    @abstractmethod
    def update_hero(self, scene: Scene[P], character: Character) -> None:
        """A hero's sheet has changed in mid-match."""

    def pay_earnings(self, scene: Scene[P]) -> None:
        """The server is ending the match early: award what is earned and not yet paid."""
        return

    def is_paused(self, progress: P) -> bool:
        return False

    def skill(self, scene: Scene[P], caster: Body, skill_id: str) -> Skill:
        """What an id stands for. A mode may make its own skills, by phase or by card level."""
        return scene.content.skills[skill_id]

    def drift(self, scene: Scene[P], hero: Body) -> Point:
        """A velocity that is added to a walking hero's own, such as suction."""
        return 0, 0

    def weigh(self, scene: Scene[P], hit: Hit) -> Hit:
        """The last word on a hit, after every boost and before shields. An amount of 0 misses."""
        return hit

    def after_hit(self, scene: Scene[P], hit: Hit, target: Body) -> None:
        """A hit has cost HP. `target` is as it was just before, for by now it may be gone."""
        return
