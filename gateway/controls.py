"""Passes one player's inputs to their room."""

import asyncio
from collections.abc import Mapping
from math import inf
from typing import Any

from actors.directory import Directory
from events.streams import room_stream
from rules.features.messages import Control
from rules.room.mode import Inputs

BURST_S = 0.005
"""An input this soon after another waits for any more that were read with it."""


class Controls:
    def __init__(self, directory: Directory, player_id: str) -> None:
        self._directory, self._player_id = directory, player_id
        self._inputs: Mapping[type[Control], Inputs] = directory.world.app.rooms.inputs
        self._loop = asyncio.get_running_loop()
        self._stream: str | None = None
        self._pressed: dict[Inputs, Any] = {}
        self._held: dict[Inputs, Any] = {}
        self._pressed_at = -inf

    def press(self, control: Control) -> None:
        """A burst of inputs reaches the room as one, so it cannot fill the room's mailbox."""
        inputs, is_first = self._inputs[type(control)], not self._pressed
        self._pressed[inputs] = inputs.merged(self._pressed.get(inputs), inputs.read(control))
        if is_first:
            earlier_at, self._pressed_at = self._pressed_at, self._loop.time()
            if self._pressed_at - earlier_at > BURST_S:
                self._pass_on()  # Which saves a turn of the loop.
            else:
                self._loop.call_soon(self._pass_on)

    def aim_at(self, room_id: str | None) -> None:
        """Sets the room for inputs. It also gets any that came while no room was known."""
        self.let_go()
        self._stream = room_id and room_stream(room_id)
        self._pass_on()

    def let_go(self) -> None:
        """Releases the held input, which must not carry over to another match."""
        self._held = {}

    def repeat(self) -> None:
        """Resends the held input, since the client cannot tell when the room has lost it.

        A message to the room may be lost, and a room stops a player whom it counts as away.
        """
        self._send(self._held)

    def _pass_on(self) -> None:
        if self._stream is not None:
            pressed, self._pressed = self._pressed, {}
            for inputs, input in pressed.items():
                self._held[inputs] = inputs.held(self._held.get(inputs), input)
            self._send(pressed)

    def _send(self, latest: dict[Inputs, Any]) -> None:
        for inputs, input in latest.items():
            if self._stream is not None and input is not None:
                self._directory.tell(self._stream, inputs.press(self._player_id, input))
