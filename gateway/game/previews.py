"""Reads that tell a player what a choice would give, so that no client needs the formulas."""

from events.hero import hero_stream
from gateway.caller import Caller, Outcome
from gateway.inbound import Command, Id
from rules.combat.scene import Scene
from rules.hero.previews import advancement_previews
from rules.match.modes import MODES
from rules.refusal import Refusal
from rules.room.refusals import NO_MATCH
from rules.survivor.figures import card_figures


class PreviewAdvancement(Command, frozen=True, tag="preview_advancement"):
    hero_id: Id


class GetCardFigures(Command, frozen=True, tag="get_card_figures"):
    room_id: Id


async def preview_advancement(caller: Caller, command: PreviewAdvancement) -> Outcome:
    if isinstance(hero := await caller.own(hero_stream(command.hero_id)), Refusal):
        return hero
    previews = advancement_previews(hero, caller.content)
    return previews if isinstance(previews, Refusal) else {"advancement_previews": previews}


async def get_card_figures(caller: Caller, command: GetCardFigures) -> Outcome:
    if isinstance(room := await caller.own_room(command.room_id), Refusal):
        return room
    run = room.running_match if room.mode == "survivor" else None
    content = run and await caller.services.contents.of(run.content_version)
    if run is None or content is None:
        return NO_MATCH
    content = caller.services.world.app.rooms.tuned(room, content)
    return {"card_figures": card_figures(Scene(run, MODES[run.mode], room.t, content))}
