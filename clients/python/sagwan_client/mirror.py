"""What the client knows of its player: heroes, room, followed streams and cursors."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sagwan_client.folds import fold_hero, fold_room, with_character
from sagwan_client.messages import (
    CatalogChanged,
    Commit,
    GameStateSync,
    HeroInfo,
    News,
    PlayerInfo,
    StreamChanged,
    StreamInfo,
    Welcome,
)
from sagwan_client.places import Place, places_of, that_fit
from sagwan_client.views import Hero, Room, read


class Mirror:
    def __init__(
        self, resume: Mapping[str, int], resume_at: Mapping[str, datetime] | None = None
    ) -> None:
        self.player_id = ""
        self.content_version: str | None = None
        self.heroes: dict[str, Hero] = {}
        self.room: Room | None = None
        self.streams: dict[str, Any] = {}
        self._cursors = places_of(resume, resume_at or {})
        self._sync_due = False

    @property
    def playing(self) -> bool:
        return self.room is not None and self.room.status == "playing"

    def resume(self) -> dict[str, int]:
        return {stream: version for stream, (version, _) in self._asked().items()}

    def resume_at(self) -> dict[str, datetime]:
        return {stream: at for stream, (_, at) in self._asked().items() if at is not None}

    def learn(self, news: News | StreamInfo) -> Sequence[StreamChanged | CatalogChanged]:
        match news:
            case Welcome():
                return [*self._welcome(news), *self._published_meanwhile(news.content_version)]
            case CatalogChanged():
                self.content_version = news.content_version
            case GameStateSync():
                self._cursors = self._cursors_outside_room() | self._places_in(news)
                self.room = news.room
                self._sync_due = False
            case StreamInfo():
                if news.view is None:  # A feed that starts again may skip versions.
                    self._cursors.pop(news.stream, None)
                else:
                    self._cursors.setdefault(news.stream, Place(news.version, news.at))
                return self._set_views({news.stream: news.view})
            case HeroInfo(deleted=True):
                self._forget_hero(news.hero_id)
            case HeroInfo(hero=None):
                self.heroes.pop(news.hero_id, None)
            case HeroInfo(hero=Hero() as hero):
                self.adopt(hero)
                self._cursors.setdefault(hero.stream, Place(hero.version, news.at))
            case PlayerInfo() if self.room is not None:
                room = with_character(self.room.raw, news.player_id, news.character.raw)
                self.room = read(room, Room)
        return []

    def become(self, player_id: str) -> list[StreamChanged]:
        """Forgets all that was another player's."""
        self.player_id, self.heroes, self.room = player_id, {}, None
        self._cursors, self._sync_due = {}, False
        return self._set_views(dict.fromkeys(self.streams))

    def acknowledged(self, hero: Hero) -> None:
        """An ack may show a hero that has been deleted, and whose stream is no longer followed."""
        if hero.stream in self._cursors:
            self.adopt(hero)

    def adopt(self, hero: Hero) -> None:
        """A repeated ack shows the hero as it was then, which may be older than what is known."""
        known = self.heroes.get(hero.id)
        if known is None or hero.version >= known.version:
            self.heroes[hero.id] = hero

    def advance(self, commit: Commit) -> bool:
        """Applies a commit. Returns False for a duplicate."""
        cursor, _ = self._cursors.get(commit.stream, (None, None))
        if cursor is not None and commit.version <= cursor:
            return False
        if self.room is None and commit.live and self._is_about_me(commit, "PlayerJoined"):
            self._sync_due = True
        elif cursor is not None and commit.version > cursor + 1:
            raise ConnectionError(f"{commit.stream} went from version {cursor} to {commit.version}")
        self._cursors[commit.stream] = Place(commit.version, commit.at)
        if self.room is not None and commit.stream == self.room.stream:
            if commit.version > self.room.version:
                self._advance_room(self.room, commit)
        elif hero := self.heroes.get(commit.stream.removeprefix("hero-")):
            self._advance_hero(hero, commit)
        return True

    def unseat(self) -> None:
        self._cursors = self._cursors_outside_room()
        self.room = None

    def _welcome(self, welcome: Welcome) -> list[StreamChanged]:
        asked, self._cursors = self._asked(), self._places_in(welcome)
        self.player_id = welcome.player_id
        self.heroes = {hero.id: hero for hero in welcome.heroes}
        self.room = welcome.room
        changes = self._set_views(dict.fromkeys(self.streams) | welcome.views)
        self._sync_due = any(
            not place.matches(asked.get(stream, Place(0)))
            for stream, place in self._cursors.items()
            if self._is_of_room(stream)
        )
        return changes

    def _published_meanwhile(self, version: str | None) -> list[CatalogChanged]:
        before, self.content_version = self.content_version, version or self.content_version
        if version is None or before in (None, version):
            return []
        return [read({"type": "catalog_changed", "contentVersion": version}, CatalogChanged)]

    def _asked(self) -> dict[str, Place]:
        """Until the room's state has come, its commits cannot be folded, so it is not resumed."""
        places = self._cursors_outside_room() if self._sync_due else self._cursors
        return that_fit(places, self._is_of_room)

    def _places_in(self, news: Welcome | GameStateSync) -> dict[str, Place]:
        """An older server gives no times, so a cursor that has not moved keeps its own."""
        kept = {
            stream: at
            for stream, (version, at) in self._cursors.items()
            if at is not None and news.versions.get(stream) == version
        }
        return places_of(news.versions, kept | news.versions_at)

    def _cursors_outside_room(self) -> dict[str, Place]:
        return {name: place for name, place in self._cursors.items() if not self._is_of_room(name)}

    def _is_of_room(self, stream: str) -> bool:
        """A room's own stream, or one that takes part in its match, such as `boss-ROOMID-1`."""
        if stream.startswith("room-"):
            return True
        room = self.room
        return room is not None and f"-{room.id}-" in stream and stream not in self.streams

    def _is_about_me(self, commit: Commit, kind: str) -> bool:
        return any(e["type"] == kind and e["playerId"] == self.player_id for e in commit.events)

    def _set_views(self, views: Mapping[str, Any]) -> list[StreamChanged]:
        changed = {name: view for name, view in views.items() if view != self.streams.get(name)}
        for stream, view in changed.items():
            if view is None:
                del self.streams[stream]
            else:
                self.streams[stream] = view
        return [StreamChanged(stream, view) for stream, view in changed.items()]

    def _advance_hero(self, hero: Hero, commit: Commit) -> None:
        if commit.version > hero.version and any(e["type"] == "HeroDeleted" for e in commit.events):
            self._forget_hero(hero.id)
        else:
            self.heroes[hero.id] = fold_hero(hero, commit)

    def _forget_hero(self, hero_id: str) -> None:
        """The cursor goes too, since the feed of a restored hero may skip versions."""
        self.heroes.pop(hero_id, None)
        self._cursors.pop(f"hero-{hero_id}", None)

    def _advance_room(self, room: Room, commit: Commit) -> None:
        if self._is_about_me(commit, "PlayerLeft"):
            self.unseat()
            return
        self.room = fold_room(room, commit)
        if room.mode == "boss" and self.room.match_id != room.match_id:
            self._cursors.pop(f"boss-{room.match_id}", None)
            self._cursors.setdefault(f"boss-{self.room.match_id}", Place(0))
