"""What a room can ask of its match. Each answer is events, and none changes the match passed in."""

from collections.abc import Mapping

from events.base import Event
from events.character import Character
from events.combat import Despawned
from events.match import MatchStarted, Seeded
from rules.combat import refusals
from rules.combat.commands import Action, Input, Setup
from rules.combat.movement import ending, finish
from rules.combat.scene import AnyScene, Scene
from rules.content import Content
from rules.match.modes import MODES
from rules.match.state import Match, opened
from rules.refusal import Decision


def max_players(mode: str) -> int:
    return MODES[mode].max_players


def start(setup: Setup, previous: Match | None, content: Content) -> Decision:
    mode = MODES[setup.mode]
    if not 1 <= len(setup.party) <= mode.max_players:
        return refusals.wrong_party_size(mode.max_players)
    started = MatchStarted(setup.match_id, setup.mode, content.version, *mode.map_size(content))
    scene = _scene(opened(started), 0, content)
    scene.emit(Seeded(setup.seed))
    earlier = previous.progress if previous and previous.mode == setup.mode else None
    return mode.begin(scene, setup, earlier) or [started, *scene.events]


def tick(match: Match, t: int, inputs: Mapping[str, Input], content: Content) -> list[Event]:
    """Call it for every multiple of `TICK_MS` in turn. A tick without events needs no storing."""
    if match.outcome or match.paused:
        return []
    scene = _scene(match, t, content)
    scene.mode.tick(scene, inputs)
    return scene.events


def act(match: Match, t: int, hero_id: str, action: Action, content: Content) -> Decision:
    """A player's command between two ticks, where `t` is the earlier one."""
    if match.outcome:
        return refusals.MATCH_OVER
    if hero_id not in match.bodies:
        return refusals.NOT_IN_MATCH
    scene = _scene(match, t, content)
    return scene.mode.act(scene, match.bodies[hero_id], action) or scene.events


def update_hero(match: Match, t: int, character: Character, content: Content) -> list[Event]:
    if match.outcome or character.id not in match.bodies:
        return []
    scene = _scene(match, t, content)
    scene.mode.update_hero(scene, character)
    return scene.events


def remove_hero(match: Match, t: int, hero_id: str, content: Content) -> list[Event]:
    """The last hero to leave abandons the match."""
    if match.outcome or hero_id not in match.bodies:
        return []
    scene = _scene(match, t, content)
    scene.emit(Despawned(hero_id))
    if not scene.fight.team("heroes"):
        finish(scene, "abandoned")
    return scene.events


def abandon(match: Match, t: int) -> list[Event]:
    return [] if match.outcome else [*ending(match, t, "abandoned")]


def break_off(match: Match, t: int, content: Content) -> list[Event]:
    """Abandons a match through no fault of its players, who get all that they have earned."""
    if match.outcome:
        return []
    scene = _scene(match, t, content)
    scene.mode.pay_earnings(scene)
    return [*scene.events, *abandon(match, t)]


def _scene(match: Match, t: int, content: Content) -> AnyScene:
    return Scene(match, MODES[match.mode], t, content)
