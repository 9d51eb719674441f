"""Judges saved heroes against a store, and puts in those that may go in."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from actors.runtime.containment import tell_player
from actors.runtime.messages import Accepted
from actors.runtime.world import World
from events.hero import hero_stream
from gateway.game.commands import MAX_HEROES
from gateway.game.views import hero_view
from ops.game.imports.entry import Entry, Report, faults_of, note_on, refused
from ops.staff.calls import Call
from persistence.accounts import personal, players
from persistence.db.database import Connection
from persistence.errors import Conflict, Damaged, Unavailable
from persistence.game import roster
from persistence.game.models import HERO
from persistence.integrity import traces
from persistence.projections.imports import CALLER
from persistence.streams.replay import replay
from persistence.streams.rows import Cause
from rules.content import Content
from rules.hero.saved import ImportHero, arrive
from rules.refusal import Refusal

REGISTER_ATTEMPTS = 3


class Judge:
    """Says what an import would do. It only reads, so it is all that a dry run needs."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._hero_counts: Counter[str] = Counter()

    def reports(self, store: Connection | None, entries: Sequence[Entry]) -> list[Report]:
        faults = [faults_of(entry) for entry in entries]
        sound = [entry for entry, wrong in zip(entries, faults, strict=True) if not wrong]
        present = {} if store is None else self._look_up(store, sound)
        return [
            refused(*wrong) if wrong else present.get(entry.id) or self._on_arrival(entry)
            for entry, wrong in zip(entries, faults, strict=True)
        ]

    def _look_up(self, store: Connection, entries: list[Entry]) -> dict[str, Report | None]:
        """Counts the heroes of the accounts, and reports on the ids that are taken."""
        accounts = _accounts(entries) - self._hero_counts.keys()
        for account, owner in players.with_logins(store, "custom", accounts).items():
            self._hero_counts[account] = roster.count_of(store, owner)
        taken = roster.heroes_among(store, [entry.id for entry in entries])
        return {entry.id: _already_there(store, entry) for entry in entries if entry.id in taken}

    def _on_arrival(self, entry: Entry) -> Report:
        arrival = arrive(ImportHero("", entry), self._content)
        if isinstance(arrival, Refusal):
            return refused(arrival.message.en)
        if entry.external_id and not self._has_room(entry.external_id):
            return refused(f"externalId has {MAX_HEROES:,} heroes already, which is the limit")
        notes = [note_on(repair, entry) for repair in arrival.repairs]
        view = hero_view(arrival.character, {entry.id: entry.name})
        return Report("repaired" if notes else "imported", view, notes)

    def _has_room(self, account: str) -> bool:
        self._hero_counts[account] += 1
        return self._hero_counts[account] <= MAX_HEROES


async def take_in(call: Call, entries: Sequence[Entry]) -> list[Report]:
    """The ids must differ. A hero is one commit, so an import that is cut off can be rerun."""
    reports = await call.database.read(Judge(call.world.content).reports, entries)
    new = [e for e, r in zip(entries, reports, strict=True) if r.status in ("imported", "repaired")]
    owners = await _owners(call.world, _accounts(new))
    created = await asyncio.gather(*(_create(call, entry, owners) for entry in new))
    beaten = {entry.id for entry, done in zip(new, created, strict=True) if not done}
    for place, entry in enumerate(entries):
        if entry.id in beaten:  # Another import came first, or the store failed.
            present = await call.database.read(_already_there, entry)
            if present is None:
                raise Unavailable("the store did not take every hero; run the import again")
            reports[place] = present
    return reports


def _already_there(store: Connection, entry: Entry) -> Report | None:
    stream = hero_stream(entry.id)
    try:
        found = replay(store, HERO, stream)
        if not found.head.version:
            traces.require_unborn(store, stream)
    except Damaged:
        return Report("skipped", None, ["this id is in the store, but damaged: see `repair`"])
    if found.state is None:
        lost = refused("the hero that had this id was lost in a repair; give another id")
        return lost if found.head.version else None
    notes = ["there already"]
    if found.state.deleted:
        notes.append("the hero with this id is deleted; support can restore it")
    if found.state.character.base_class != entry.base_class:
        notes.append(f"the hero with this id has the class {found.state.character.base_class}")
    account = entry.external_id
    if account and players.with_login(store, "custom", account) != found.state.player_id:
        notes.append("the hero with this id belongs to another account")
    view = hero_view(found.state.character, roster.names_of(store, [entry.id]))
    return Report("skipped", view, notes)


def _accounts(entries: Sequence[Entry]) -> set[str]:
    return {entry.external_id for entry in entries if entry.external_id}


async def _owners(world: World, accounts: set[str]) -> dict[str, str]:
    """The player of each account. Those who have never logged in are registered."""
    for _ in range(REGISTER_ATTEMPTS):
        found = await world.database.read(players.with_logins, "custom", accounts)
        owners = {account: found.get(account) or world.ids.new() for account in sorted(accounts)}
        now = world.now_ms()
        new = [players.register(owners[a], now, "custom", a) for a in owners if a not in found]
        with suppress(Conflict):  # One of them logged in meanwhile.
            await world.writer.write(new)
            return owners
    raise Unavailable("the owners could not be registered; run the import again")


async def _create(call: Call, entry: Entry, owners: dict[str, str]) -> bool:
    world = call.world
    owner = owners[entry.external_id] if entry.external_id else world.ids.new()
    along = [call.audit("import", player_id=owner, hero_id=entry.id)]
    if not entry.external_id:
        along.append(players.register(owner, world.now_ms(), None, None))
    cause = Cause(CALLER, entry.id, None, {personal.NAME: entry.name})
    command = ImportHero(owner, entry)
    outcome = await call.node.directory.send(hero_stream(entry.id), command, cause, along)
    tell_player(world, owner)
    return isinstance(outcome, Accepted)
