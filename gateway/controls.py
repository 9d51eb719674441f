"""Passes one player's inputs to their room."""

import asyncio

from actors.directory import Directory
from actors.runtime.messages import Press
from events.streams import room_stream
from gateway import inbound
from rules.match.commands import Direction, Input
from rules.room.inputs import merged


class Controls:
    def __init__(self, directory: Directory, player_id: str) -> None:
        self._directory, self._player_id = directory, player_id
        self._loop = asyncio.get_running_loop()
        self._stream: str | None = None
        self._pressed: Input | None = None
        self._held: Direction | None = None

    def press(self, control: inbound.Control) -> None:
        """A burst of inputs reaches the room as one, so it cannot fill the room's mailbox."""
        if self._pressed is None:
            self._loop.call_soon(self._pass_on)
        self._pressed = merged(self._pressed, _input_of(control))

    def aim_at(self, room_id: str | None) -> None:
        """What was pressed while no room was known, as just after `hello`, goes to this one."""
        self.let_go()
        self._stream = room_id and room_stream(room_id)
        self._pass_on()

    def let_go(self) -> None:
        """A direction is held for one match."""
        self._held = None

    def repeat(self) -> None:
        """A message to the room may be lost, and a room stops the hero of a player whom it counts
        as away. The client sees neither. A direction that the room knows already makes no event."""
        if self._stream is not None and self._held is not None:
            self._directory.tell(self._stream, Press(self._player_id, Input(move=self._held)))

    def _pass_on(self) -> None:
        if self._stream is not None and self._pressed is not None:
            pressed, self._pressed = self._pressed, None
            self._held = pressed.move or self._held
            self._directory.tell(self._stream, Press(self._player_id, pressed))


def _input_of(control: inbound.Control) -> Input:
    match control:
        case inbound.Move():
            return Input(move=(control.x, control.y), seq=control.seq)
        case inbound.Dodge():
            return Input(dodge=(control.x, control.y), seq=control.seq)
        case _:
            jump = isinstance(control, inbound.Jump)
            return Input(jump=jump, parry=not jump, seq=control.seq)
