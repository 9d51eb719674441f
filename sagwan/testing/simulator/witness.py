"""Hears all that servers tell clients, and objects at once to what the disk does not bear out."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from hashlib import sha256
from itertools import count
from typing import Any

from events.streams import id_of
from events.times import from_iso
from persistence.rooms import lobby
from sagwan.testing.simulator.store import Disk

Json = dict[str, Any]
Key = tuple[str, str]
"""A caller and a command id."""


class Witness:
    writes: Collection[str] = (
        "create_room",
        "join_room",
        "quick_join",
        "leave_room",
        "start_match",
    )
    """The commands whose every ack stands for a commit. A feature's own may decide on nothing."""
    reads: Collection[str] = ("get_room",)
    versioned: Mapping[str, str] = {"room": "room"}
    """By field of a message, the kind of stream whose views it holds, with `id` and `version`."""

    def __init__(self, disk: Disk) -> None:
        self.aloud = False
        self.disk, self.clock = disk, asyncio.get_running_loop().time
        self.objections: list[str] = []
        self.transcript = sha256()
        self.commits_sent: dict[tuple[str, int], bytes] = {}
        """Each frame, by stream and version."""
        self.states_sent: list[tuple[str, Json, Json | None]] = []
        """Each versioned view, with its stream, and with the sync that it came in."""
        self.acks: dict[Key, Json] = {}
        """Of the commands that made a commit."""
        self.refusals: dict[Key, tuple[str, str]] = {}
        """The command's type and the code, where the last copy sent was refused."""
        self.last_copies: dict[Key, tuple[int, int]] = {}
        """A copy is known by its connection's number, and then by its own."""
        self.numbers = count()

    def expect(self, holds: object, objection: str) -> None:
        if not holds:
            self.objections.append(f"at {self.clock():.3f} s, {objection}")

    def acked(self, caller: str, command_id: str) -> tuple[str, int] | None:
        if self.disk.went_back:
            return None
        places = self.disk.commands.get((caller, command_id), [])
        self.expect(len(places) == 1, f"{caller}'s acked {command_id} is in the log at {places}")
        return places[0] if places else None

    def served(self, stream: str, version: int, durable_then: Mapping[str, int]) -> None:
        newest = 0 if self.disk.went_back else durable_then.get(stream, 0)
        self.expect(version >= newest, f"{stream} was served stale: {version}, not {newest}")

    def connection(self) -> "Testimony":
        return Testimony(self)


class Testimony:
    """Of one connection, at the server's end."""

    def __init__(self, witness: Witness) -> None:
        self._witness, self._disk, self._expect = witness, witness.disk, witness.expect
        self._number, self._caller = next(witness.numbers), ""
        self._cursors: dict[str, int] = {}
        self._left: dict[str, int] = {}
        """By room, the version at which its feed ended. A seat that is lost at once brings none."""
        self._places: dict[str, tuple[int, int]] = {}
        """By stream, the version and time of the last commit that the client has."""
        self._asked: dict[str, list[tuple[tuple[int, int], str, dict[str, int]]]] = defaultdict(
            list
        )
        """By command id, each copy that came, with its kind and what was durable by then."""
        self._durable_at_hello: dict[str, int] = {}

    def heard(self, text: str) -> None:
        message = json.loads(text)
        if "id" in message or "token" in message:
            self._show("from", text)
        if message["type"] == "hello":
            self._durable_at_hello = self._disk.surely_durable()
        elif "id" in message:
            witness, key = self._witness, (self._caller, message["id"])
            copy = self._number, next(witness.numbers)
            self._asked[message["id"]].append((copy, message["type"], self._disk.surely_durable()))
            if copy > witness.last_copies.get(key, ()):
                witness.last_copies[key] = copy
                witness.refusals.pop(key, None)  # A refusal binds only the copies sent before it.

    def said(self, frame: bytes) -> None:
        self._witness.transcript.update(b"%f%s" % (self._witness.clock(), frame))
        message = json.loads(frame)
        self._show("to", frame.decode())
        self._keep_to_one_history(message)
        if self._disk.went_back:  # Then what was told need not be in the log.
            return
        match message["type"]:
            case "events":
                self._commit(message["stream"], message["version"], frame)
            case "welcome":
                self._caller, self._cursors = f"player:{message['playerId']}", message["versions"]
                self._states(message, self._durable_at_hello)
            case "stream_info" if message["view"] is None:
                self._cursors.pop(message["stream"], None)
            case "stream_info":
                self._must_be_durable(message["stream"], message["version"])
                self._witness.served(message["stream"], message["version"], self._durable_at_hello)
            case "game_state_sync":
                self._state("room", message["room"], self._durable_at_hello, sync=message)
                for stream, version in message["versions"].items():
                    sent = self._cursors.get(stream, 0)
                    self._expect(version >= sent, f"a sync took {stream} back from {sent}")
                self._cursors |= message["versions"]
            case "ack" | "error" if message["id"] is not None:
                self._reply(message)

    def _keep_to_one_history(self, message: Json) -> None:
        if message["type"] == "events":
            stream, version, at = message["stream"], message["version"], from_iso(message["at"])
            last_version, last_at = self._places.get(stream, (None, None))
            if last_version == version - 1:
                follows = self._disk.parents.get((stream, version, at), last_at) == last_at
                self._expect(follows, f"{stream}'s commit {version} is of another history")
            self._places[stream] = version, at
        for stream, at in message.get("versionsAt", {}).items():
            self._places[stream] = message["versions"][stream], from_iso(at)

    def _show(self, direction: str, text: str) -> None:
        if self._witness.aloud and '"type":"p' not in text[:12]:
            print(f"{self._witness.clock():8.3f} {direction} {self._caller}: {text[:200]}")

    def _commit(self, stream: str, version: int, frame: bytes) -> None:
        self._must_be_durable(stream, version)
        last = self._cursors.get(stream)
        # A player who sits down in a room again is given it from that commit on.
        player_id = self._caller.partition(":")[2].encode()
        joins = b'"PlayerJoined","playerId":"%s"' % player_id in frame
        follows = last is None or version == last + 1 or (joins and version > last)
        self._expect(follows, f"the feed of {stream} went from version {last} to {version}")
        self._cursors[stream] = version
        if b'"PlayerLeft","playerId":"%s"' % player_id in frame:
            self._left[stream] = version
        first = self._witness.commits_sent.setdefault((stream, version), frame)
        self._expect(frame == first, f"{stream} had two commits of version {version}")

    def _reply(self, reply: Json) -> None:
        witness, key = self._witness, (self._caller, reply["id"])
        if not self._asked[reply["id"]]:
            self._expect(False, f"{key} got a reply too many")
            return
        copy, kind, durable_then = self._asked[reply["id"]].pop(0)
        if reply["type"] == "error":
            if not reply["retryable"]:
                self._expect(key not in witness.acks, f"{key} got an ack, then {reply['code']}")
                if copy == witness.last_copies[key]:
                    witness.refusals[key] = kind, reply["code"]
            return
        self._states(reply, durable_then if kind in witness.reads else {})
        if kind not in witness.writes and key not in self._disk.commands:
            return
        first = witness.acks.setdefault(key, reply)
        # A feature's view may depend on the time, or on the node's content.
        self._expect(reply == first or kind not in witness.writes, f"{key} got two different acks")
        if place := witness.acked(*key):
            stream, version = place
            sent = self._cursors.get(stream, version)
            is_told = sent >= version or (sent == self._left.get(stream) and not self._sits(stream))
            self._expect(is_told, f"{kind}'s ack came before {stream}'s commit {version}")

    def _sits(self, stream: str) -> bool:
        with self._disk.database.reading() as connection:
            return lobby.room_of(connection, self._caller.partition(":")[2]) == id_of(stream)

    def _states(self, message: Json, durable_then: Mapping[str, int]) -> None:
        for field, noun in self._witness.versioned.items():
            shown = message.get(field)
            for view in shown if isinstance(shown, list) else [shown]:
                self._state(noun, view, durable_then)

    def _state(
        self,
        noun: str,
        view: Json | None,
        durable_then: Mapping[str, int],
        sync: Json | None = None,
    ) -> None:
        if view is not None:
            stream, version = f"{noun}-{view['id']}", view["version"]
            self._must_be_durable(stream, version)
            self._witness.served(stream, version, durable_then)
            self._witness.states_sent.append((stream, view, sync))

    def _must_be_durable(self, stream: str, version: int) -> None:
        durable = self._disk.heads.get(stream, 0)
        self._expect(version <= durable, f"{stream}'s version {version} was told before its commit")
