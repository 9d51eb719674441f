"""Bad data and bad code, each of which must harm only the letter, match or stream that has it."""

from functools import cache
from types import SimpleNamespace
from unittest.mock import patch

from actors.room import RoomActor
from events.base import Commit
from events.codec import Codec
from events.letters import PayXp
from events.streams import kind_of
from ops.game.bots import pilot
from persistence.db.changes import apply
from persistence.mail import outbox
from sagwan.game import app
from sagwan.testing.simulator.processes import outside
from tests.support.builtin import CODEC

BAD_LETTERS = ("{cut short", '{"type":"FromNowhere"}', '{"type":"PayXp","amount":-7,"matchId":"m"}')
_THEIR_ERRORS = ("JSON is malformed", "FromNowhere", "XP must be positive", "a planted bug")


class Defects:
    def __init__(self, site):
        self._site, self._rng = site, site.weather.rng
        self.bad_letters = 0
        self._letters, self._unknown = 0, None
        self._broken_matches = set()
        self._codec = _Switch(CODEC)

    def plant(self, stack):
        async def tick(room):
            if room.journal.state.match.id in self._broken_matches:
                raise RuntimeError("a planted bug")
            await sound_tick(room)

        sound_tick = RoomActor._tick
        stack.enter_context(patch.object(RoomActor, "_tick", tick))
        stack.enter_context(patch.object(app, "codec", self._codec))
        # The bots are clients, which the server's release does not change.
        stack.enter_context(patch.object(pilot, "chosen_app", lambda: SimpleNamespace(codec=CODEC)))

    def explain(self, error):
        """Whether an exception in a server's log is one of these defects."""
        if self._unknown and f"Invalid value {self._unknown!r}" in str(error):
            return True  # A room checks that it could read the start of a match.
        is_planted = self.bad_letters or self._broken_matches
        return is_planted and any(words in str(error) for words in _THEIR_ERRORS)

    def post_a_bad_letter(self):
        for hero in self._some_hero():
            self._letters += 1
            self.bad_letters += 1
            text = self._rng.choice(BAD_LETTERS)
            self._write(
                outbox.add(
                    outbox.Posted(hero, "room-x", self._letters, 0, text), self._site.now_ms()
                )
            )

    def post_a_letter_to_nobody(self):
        for hero in self._some_hero():
            self._letters += 1
            sender = Commit(hero, self._letters, self._site.now_ms(), None, ())
            self._write(outbox.post(sender, 0, "hero-nobody", PayXp(1, "m")))

    def break_a_tick(self):
        rooms = [player.client.room for player in self._site.players]
        if playing := [room.match_id for room in rooms if room and room.status == "playing"]:
            self._broken_matches.add(self._rng.choice(playing))

    def run_an_older_release(self, for_s):
        """For a while, nothing can read one type of event."""
        unknown = self._rng.choice(("XpGained", "SpSpent", "MatchStarted", "PlayerDisconnected"))
        self._unknown, self._codec.now = unknown, _without(unknown)
        outside(for_s, setattr, self._codec, "now", CODEC)

    def _some_hero(self):
        heroes = [stream for stream in self._site.disk.heads if kind_of(stream) == "hero"]
        return self._rng.sample(heroes, min(1, len(heroes)))

    def _write(self, change):
        self._site.disk.transact(lambda connection: apply(connection, [change]))


class _Switch:
    def __init__(self, codec):
        self.now = codec

    def __getattr__(self, name):
        return getattr(self.now, name)


@cache
def _without(unknown):
    return Codec([kind for kind in CODEC.forms.values() if kind is not CODEC.types[unknown]], {})
