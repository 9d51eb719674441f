"""What must hold once the faults have stopped and all is quiet."""

import json
from collections import Counter

import msgspec

from events.boss import boss_stream
from events.hero import XpGained, hero_stream
from events.match import MatchEnded, MatchStarted, XpAwarded
from events.streams import kind_of, room_stream
from gateway import outbound
from gateway.game.views import hero_view, room_view
from persistence.game import roster
from persistence.integrity.verify import verify
from persistence.mail import outbox, parked
from persistence.rooms import lobby
from persistence.streams import log
from rules import match as matches
from tests.faults.simulator.defects import BAD_LETTERS
from tests.support.builtin import model_of


class History:
    """Every commit in the store, and the state after each."""

    def __init__(self, disk):
        self.commits, self.states = {}, {}
        with disk.database.reading() as connection:
            for stream, version in disk.heads.items():
                self.commits[stream] = log.read(connection, stream, 0, version)
                states = self.states[stream] = [None]
                for commit in self.commits[stream]:
                    states.append(model_of(stream).fold(states[-1], commit))

    def events(self, kind):
        for stream, commits in self.commits.items():
            if kind_of(stream) == kind:
                yield from ((stream, event) for commit in commits for event in commit.events)

    def counts(self, witness):
        """What the run went through."""
        counts = Counter(
            commits=sum(map(len, self.commits.values())),
            acks=len(witness.acks),
            refusals=len(witness.refusals),
        )
        for _, event in self.events("room"):
            if isinstance(event, MatchStarted):
                mode = event.mode
            elif isinstance(event, MatchEnded):
                counts[f"{mode} {event.outcome}"] += 1
            elif isinstance(event, XpAwarded):
                counts[f"{mode} payment"] += 1
        return counts


def problems_in(site, history):
    if not all(player.pilot for player in site.players):
        return [*site.witness.objections, "a player never got a hero"]
    checks = CHECKS if site.disk.went_back else CHECKS + OF_ONE_HISTORY
    return [*site.witness.objections, *(bad for check in checks for bad in check(site, history))]


def what_was_told_is_in_the_log(site, history):
    witness = site.witness
    for (stream, version), frame in witness.commits_sent.items():
        if version <= len(history.commits.get(stream, ())):
            stored = outbound.encode(outbound.public(history.commits[stream][version - 1]))
            if frame != stored:
                yield f"{stream}'s commit {version} is not the one that was sent"
    for stream, view, sync in witness.states_sent:
        if view["version"] < len(history.states.get(stream, ())):
            state = history.states[stream][view["version"]]
            if _nameless(view) != _view_of(stream, state):
                yield f"{stream} was shown in a state that version {view['version']} never had"
            if sync and sync["match"] != _plain(state.match and matches.public(state.match)):
                yield f"a sync of {stream} differs from the log at version {view['version']}"


def commands_took_effect_once(site, _history):
    for key, places in site.disk.commands.items():
        if len(places) > 1:
            yield f"{key} took effect at {places}"


def refused_commands_took_none(site, _history):
    for key, refusal in site.witness.refusals.items():
        if key in site.disk.commands:
            yield f"{key} is in the log at {site.disk.commands[key]}, but {refusal}"


def xp_paid_is_xp_earned(_site, history):
    earned, paid, match_id = Counter(), Counter(), None
    for _, event in history.events("room"):
        if isinstance(event, MatchStarted):
            match_id = event.match_id
        elif isinstance(event, XpAwarded):
            earned[hero_stream(event.hero), match_id] += event.amount
    for stream, event in history.events("hero"):
        if isinstance(event, XpGained) and event.source == "match":
            paid[stream, event.match_id] += event.amount
    if earned != paid:
        yield f"XP earned but not paid: {earned - paid}; paid but not earned: {paid - earned}"


def grants_and_heroes_are_those_asked_for(site, history):
    granted = Counter()
    for stream, event in history.events("hero"):
        if isinstance(event, XpGained) and event.source != "match":
            granted[stream] += event.amount
    asked = {hero_stream(id): xp for player in site.players for id, xp in player.granted_xp.items()}
    if granted != Counter(asked):
        yield f"XP granted: {granted}; asked for: {asked}"
    for player in site.players:
        if sorted(player.client.heroes) != sorted(player.granted_xp):
            yield f"{list(player.granted_xp)} were created, not {list(player.client.heroes)}"


def outboxes_are_empty(site, _history):
    with site.disk.database.reading() as connection:
        yield from (f"{stream} still has mail" for stream in outbox.receivers(connection))


def only_bad_letters_are_parked(site, _history):
    with site.disk.database.reading() as connection:
        found = parked.listed(connection, 100)
    if len(found) != site.defects.bad_letters or any(
        each.letter not in BAD_LETTERS for each in found
    ):
        yield f"of {site.defects.bad_letters} bad letters, these are parked: {found}"


def rooms_and_heroes_agree(site, history):
    seated = {}
    for stream, (*_, room) in history.states.items():
        if kind_of(stream) != "room":
            continue
        if room.running_match is not None:
            yield f"{stream}'s match stands still"
        for seat in room.seats:
            if seated.setdefault(seat.player_id, room.id) != room.id:
                yield f"{seat.player_id} has two seats"
            hero = history.states[hero_stream(seat.character.id)][-1].character
            if msgspec.structs.replace(seat.character, version=hero.version) != hero:
                yield f"{stream} has an old view of {hero.id}"
            if not seat.connected:
                yield f"{stream} takes {seat.player_id} for absent"
    with site.disk.database.reading() as connection:
        for player_id in (player.client.player_id for player in site.players):
            if lobby.room_of(connection, player_id) != seated.get(player_id):
                yield f"the table of seats is wrong about {player_id}"


def clients_agree_with_the_log(site, history):
    for player in site.players:
        client, sight = player.client, player.pilot.sight
        with site.disk.database.reading() as connection:
            owned = roster.heroes_of(connection, client.player_id)
            room_id = lobby.room_of(connection, client.player_id)
        if sorted(owned) != sorted(client.heroes):
            yield f"{client.player_id} has the heroes {owned}, but knows of {list(client.heroes)}"
        if room_id != (client.room and client.room.id):
            yield f"{client.player_id} sits in {room_id}, but knows of {client.room}"
            continue
        for view in (*client.heroes.values(), *filter(None, [client.room])):
            stored = _view_of(view.stream, history.states[view.stream][-1])
            if _nameless(_plain(view)) != stored:
                yield f"{client.player_id} sees {_plain(view)}, but the log has {stored}"
        if room_id and (match := history.states[room_stream(room_id)][-1].match):
            if sight.match != matches.public(match):
                yield f"{client.player_id} sees another match than the log's {match.id}"
            if sight.boss != history.states.get(boss_stream(match.id), [None])[-1]:
                yield f"{client.player_id} sees another boss than the log's {match.id}"


def the_store_is_sound(site, _history):
    """Hashes, heads and snapshots; and projections, against a fresh fold of the log."""
    for finding in verify(site.disk.database):
        yield f"{finding.stream} at version {finding.version}: {finding.problem}"


CHECKS = (
    commands_took_effect_once,
    xp_paid_is_xp_earned,
    outboxes_are_empty,
    rooms_and_heroes_agree,
    clients_agree_with_the_log,
    the_store_is_sound,
)
OF_ONE_HISTORY = (
    what_was_told_is_in_the_log,
    refused_commands_took_none,
    grants_and_heroes_are_those_asked_for,
    only_bad_letters_are_parked,
)
"""These cannot hold where the store itself has lost commits."""


def _view_of(stream, state):
    is_hero = kind_of(stream) == "hero"
    return _nameless(_plain(hero_view(state.character, {}) if is_hero else room_view(state, {})))


def _plain(value):
    return json.loads(msgspec.json.encode(value))


def _nameless(view):
    if "players" not in view:
        return view | {"name": None}
    seats = [seat | {"character": _nameless(seat["character"])} for seat in view["players"]]
    return view | {"players": seats}
