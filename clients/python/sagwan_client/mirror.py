"""What the client knows of its player: heroes, room, and how far it has read each stream."""

from collections.abc import Callable, Mapping
from datetime import datetime

import msgspec
from msgspec.structs import replace

from sagwan_client.messages import Commit, Event, GameStateSync, HeroInfo, News, PlayerInfo, Welcome
from sagwan_client.places import Place, places_of, that_fit
from sagwan_client.views import Hero, Room, Seat

# A hero's events carry their results under the view's own names, so no formula is needed here.
_RESULTS = (
    "level", "xp", "sp", "spUpgrades", "advancedClass", "tier",
    "stats", "baseStats", "skills", "image",
)  # fmt: skip


class Mirror:
    def __init__(
        self, resume: Mapping[str, int], resume_at: Mapping[str, datetime] | None = None
    ) -> None:
        self.player_id = ""
        self.heroes: dict[str, Hero] = {}
        self.room: Room | None = None
        self._cursors = places_of(resume, resume_at or {})
        self._sync_due = False

    @property
    def playing(self) -> bool:
        return self.room is not None and self.room.status == "playing"

    def resume(self) -> dict[str, int]:
        return {stream: version for stream, (version, _) in self._asked().items()}

    def resume_at(self) -> dict[str, datetime]:
        return {stream: at for stream, (_, at) in self._asked().items() if at is not None}

    def learn(self, news: News) -> None:
        match news:
            case Welcome():
                self.player_id = news.player_id
                self.heroes = {hero.id: hero for hero in news.heroes}
                self.room = news.room
                asked, self._cursors = self._asked(), self._places_in(news)
                self._sync_due = any(
                    not place.matches(asked.get(stream, Place(0)))
                    for stream, place in self._cursors.items()
                    if not stream.startswith("hero-")
                )
            case GameStateSync():
                self.room = news.room
                self._cursors = self._hero_cursors() | self._places_in(news)
                self._sync_due = False
            case HeroInfo(hero=None):
                self.heroes.pop(news.hero_id, None)
            case HeroInfo(hero=Hero() as hero):
                self.adopt(hero)
                self._cursors.setdefault(hero.stream, Place(hero.version, news.at))
            case PlayerInfo() if self.room is not None:
                self.room = _with_character(self.room, news.player_id, news.character)

    def adopt(self, hero: Hero) -> None:
        """A repeated ack shows the hero as it was then, which may be older than what is known."""
        known = self.heroes.get(hero.id)
        if known is None or hero.version >= known.version:
            self.heroes[hero.id] = hero

    def advance(self, commit: Commit) -> bool:
        """Takes a commit in, or returns False for one that has come before."""
        cursor, _ = self._cursors.get(commit.stream, (None, None))
        if cursor is not None and commit.version <= cursor:
            return False
        if self.room is None and commit.live and self._seats_me(commit):
            self._sync_due = True
        elif cursor is not None and commit.version > cursor + 1:
            raise ConnectionError(f"{commit.stream} went from version {cursor} to {commit.version}")
        self._cursors[commit.stream] = Place(commit.version, commit.at)
        if self.room is not None and commit.stream == self.room.stream:
            self._fold_room(self.room, commit)
        elif hero := self.heroes.get(commit.stream.removeprefix("hero-")):
            self._fold_hero(hero, commit)
        return True

    def _asked(self) -> dict[str, Place]:
        """Commits are of no use without the state that they follow, so that is asked for first."""
        return that_fit(self._hero_cursors() if self._sync_due else self._cursors)

    def _places_in(self, news: Welcome | GameStateSync) -> dict[str, Place]:
        """An older server gives no times, so a cursor that has not moved keeps its own."""
        kept = {
            stream: at
            for stream, (version, at) in self._cursors.items()
            if at is not None and news.versions.get(stream) == version
        }
        return places_of(news.versions, kept | news.versions_at)

    def _hero_cursors(self) -> dict[str, Place]:
        return {name: place for name, place in self._cursors.items() if name.startswith("hero-")}

    def _seats_me(self, commit: Commit) -> bool:
        return any(e["type"] == "PlayerJoined" and self._is_me(e) for e in commit.events)

    def _is_me(self, event: Event) -> bool:
        return event.get("playerId") == self.player_id

    def _fold_hero(self, hero: Hero, commit: Commit) -> None:
        if commit.version <= hero.version:
            return
        view = msgspec.to_builtins(hero) | {"version": commit.version}
        for event in commit.events:
            view |= {name: event[name] for name in _RESULTS if name in event}
            if event["type"] == "Recovered":
                view |= event.get("character", {}) | {"version": commit.version}
            elif event["type"] == "SpReset":
                view["spUpgrades"] = {}
        self.heroes[hero.id] = msgspec.convert(view, Hero)

    def _fold_room(self, room: Room, commit: Commit) -> None:
        if commit.version <= room.version:
            return
        for event in commit.events:
            if (kind := event["type"]) not in _ROOM_CHANGES:
                continue
            if kind == "PlayerLeft" and self._is_me(event):
                self.room = None
                return
            if kind == "MatchStarted" and event["mode"] == "boss":
                self._cursors.pop(f"boss-{room.match_id}", None)
                self._cursors.setdefault(f"boss-{event['matchId']}", Place(0))
            room = _ROOM_CHANGES[kind](room, event)
        self.room = replace(
            room, version=commit.version, t=room.t if commit.t is None else commit.t
        )


def _joined(room: Room, event: Event) -> Room:
    seat = Seat(event["playerId"], True, msgspec.convert(event["character"], Hero))
    return replace(room, players=(*room.players, seat))


def _left(room: Room, event: Event) -> Room:
    return replace(room, players=tuple(s for s in room.players if s.player_id != event["playerId"]))


def _character_changed(room: Room, event: Event) -> Room:
    return _with_character(room, event["playerId"], msgspec.convert(event["character"], Hero))


def _with_character(room: Room, player_id: str, new: Hero) -> Room:
    def changed(old: Hero) -> Hero:
        return replace(new if new.version >= old.version else old, name=new.name or old.name)

    players = (
        replace(seat, character=changed(seat.character)) if seat.player_id == player_id else seat
        for seat in room.players
    )
    return replace(room, players=tuple(players))


def _with_presence(room: Room, event: Event) -> Room:
    connected = event["type"] == "PlayerReconnected"
    players = (
        replace(seat, connected=connected) if seat.player_id == event["playerId"] else seat
        for seat in room.players
    )
    return replace(room, players=tuple(players))


_ROOM_CHANGES: dict[str, Callable[[Room, Event], Room]] = {
    "PlayerJoined": _joined,
    "PlayerLeft": _left,
    "PlayerDisconnected": _with_presence,
    "PlayerReconnected": _with_presence,
    "CharacterChanged": _character_changed,
    "HostChanged": lambda room, event: replace(room, host_id=event["hostId"]),
    "MatchStarted": lambda room, event: replace(room, status="playing", match_id=event["matchId"]),
    "MatchEnded": lambda room, _: replace(room, status="ended"),
}
