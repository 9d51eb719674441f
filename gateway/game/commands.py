"""What a client of the built-in game may send, and what is done with it."""

from typing import Annotated, Literal

from msgspec import Meta, field

from events.character import Stat
from events.hero import hero_stream
from gateway.caller import Caller, Outcome
from gateway.inbound import Command, Id, Version
from persistence.game import roster
from rules.features.personal import Name
from rules.hero import commands as orders
from rules.match import commands as actions
from rules.refusal import Refusal, refusal
from rules.text import plural

MAX_HEROES = 1000
MAX_DELETED = 1000
"""A deleted hero is kept, so creating and deleting could otherwise fill the store."""

TOO_MANY_HEROES = refusal(
    "FORBIDDEN",
    plural("A player can have at most {count} hero.", "A player can have at most {count} heroes."),
    count=MAX_HEROES,
)
TOO_MANY_DELETED = refusal(
    "FORBIDDEN",
    plural(
        "A player can delete at most {count} hero.", "A player can delete at most {count} heroes."
    ),
    count=MAX_DELETED,
)

Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]


class CreateHero(Command, frozen=True, tag="create_hero"):
    name: Name
    base_class: Id = field(name="class")
    bot: bool = False


class GetHero(Command, frozen=True, tag="get_hero"):
    hero_id: Id


class RenameHero(Command, frozen=True, tag="rename_hero"):
    hero_id: Id
    name: Name


class DeleteHero(Command, frozen=True, tag="delete_hero"):
    hero_id: Id


class SpendSp(Command, frozen=True, tag="spend_sp"):
    hero_id: Id
    stat: Stat
    points: Annotated[int, Meta(ge=1, le=2**53)]


class ResetSp(Command, frozen=True, tag="reset_sp"):
    hero_id: Id


class AdvancementRequest(Command, frozen=True, tag="advancement_request"):
    hero_id: Id
    advanced_class: Id
    expected_version: Version | None = None


class Advancement(Command, frozen=True, tag="advancement"):
    hero_id: Id
    advanced_class: Id
    tier: Literal[1, 2]
    expected_version: Version | None = None


class UseSkill(Command, frozen=True, tag="use_skill"):
    slot: Literal["w", "e"]
    x: Coordinate
    y: Coordinate


class PickCard(Command, frozen=True, tag="pick_card"):
    card: Id


class ChooseAwakening(Command, frozen=True, tag="choose_awakening"):
    card: Id


async def create_hero(caller: Caller, command: CreateHero) -> Outcome:
    if len(caller.following("hero")) >= MAX_HEROES:
        return TOO_MANY_HEROES
    order = orders.CreateHero(caller.new_id(), caller.player_id, command.base_class, command.bot)
    return await caller.send(hero_stream(order.hero_id), order)


async def get_hero(caller: Caller, command: GetHero) -> Outcome:
    hero = await caller.own(hero_stream(command.hero_id))
    return (
        hero if isinstance(hero, Refusal) else await caller.view(hero_stream(command.hero_id), hero)
    )


async def rename_hero(caller: Caller, command: RenameHero) -> Outcome:
    return await caller.send(hero_stream(command.hero_id), orders.Rename(caller.player_id))


async def delete_hero(caller: Caller, command: DeleteHero) -> Outcome:
    if isinstance(hero := await caller.own(hero_stream(command.hero_id)), Refusal):
        return hero
    database = caller.services.world.database
    if await database.read(roster.count_of, caller.player_id, deleted=True) >= MAX_DELETED:
        return TOO_MANY_DELETED
    return await caller.send(hero_stream(command.hero_id), orders.Delete(caller.player_id))


async def spend_sp(caller: Caller, command: SpendSp) -> Outcome:
    order = orders.SpendSp(caller.player_id, command.stat, command.points)
    return await caller.send(hero_stream(command.hero_id), order)


async def reset_sp(caller: Caller, command: ResetSp) -> Outcome:
    return await caller.send(hero_stream(command.hero_id), orders.ResetSp(caller.player_id))


async def advance(caller: Caller, command: AdvancementRequest | Advancement) -> Outcome:
    order: object = orders.Advance(
        caller.player_id, command.advanced_class, command.expected_version
    )
    if isinstance(command, Advancement) and command.tier == 2:
        order = orders.Enhance(caller.player_id)
    return await caller.send(hero_stream(command.hero_id), order)


async def use_skill(caller: Caller, command: UseSkill) -> Outcome:
    return await caller.act(actions.UseSkill(command.slot, round(command.x), round(command.y)))


async def pick_card(caller: Caller, command: PickCard) -> Outcome:
    return await caller.act(actions.PickCard(command.card))


async def choose_awakening(caller: Caller, command: ChooseAwakening) -> Outcome:
    return await caller.act(actions.ChooseAwakening(command.card))
