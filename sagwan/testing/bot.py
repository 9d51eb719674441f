"""A player in a simulation: the real Python client, which takes a feature's own types here."""

from collections.abc import Mapping
from random import Random
from typing import Any
from urllib.parse import quote

import msgspec

from rules.features.feature import Feature
from rules.features.messages import Command, Control, Correction
from sagwan.testing.simulator.site import Site
from sagwan.testing.simulator.web import ADMIN_TOKEN
from sagwan_client import Client, Room
from sagwan_client.servers import Servers

NEVER_S = 10**6


class Staff:
    """An admin, who calls the real staff routes. A refusal raises `Refused`."""

    def __init__(self, servers: Servers) -> None:
        self._servers = servers

    async def call(self, path: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        """A POST if there is a body, and otherwise a GET."""
        return await self._servers.call(path, dict[str, Any], body, ADMIN_TOKEN)

    async def correct(self, feature: Feature, id: str, correction: Correction) -> dict[str, Any]:
        body = {"id": self._servers.new_command_id(), "reason": "a test"}
        path = f"/v1/staff/streams/{quote(feature.stream(id), safe='')}/corrections"
        return await self.call(path, body | msgspec.to_builtins(correction))


class Bot:
    """What it gets from the server is JSON, as any client does."""

    def __init__(self, site: Site, name: str, timeout_s: float = NEVER_S) -> None:
        self.rng = rng = Random(site.weather.rng.random())
        """Make every choice with it, or the seed will not repeat the run."""
        self.notes = site.notes
        """Shared by the players of one seed, and read by its invariants as `history.notes`."""
        urls = rng.sample(site.urls, len(site.urls))
        self.client = Client(
            urls,
            device_id=f"the device of {name}".ljust(16),
            timeout_s=timeout_s,
            silence_s=site.limits.silence_s,
            transport=site.network,
            rng=rng,
        )
        self.staff = Staff(Servers(urls, timeout_s, site.network, rng))

    @property
    def id(self) -> str:
        return self.client.player_id

    @property
    def views(self) -> Mapping[str, Any]:
        """By stream, of those that the player follows."""
        return self.client.streams

    @property
    def room(self) -> Room | None:
        return self.client.room

    async def send(self, command: Command | str, /, **fields: Any) -> dict[str, Any]:
        """Returns the ack, or raises `Refused`. A string is a `type`, with its JSON fields."""
        if not isinstance(command, str):
            fields = msgspec.to_builtins(command) | fields
            command = str(fields.pop("type"))
        return dict((await self.client.command(command, **fields)).raw)

    def press(self, control: Control) -> None:
        fields = msgspec.to_builtins(control)
        self.client.input(fields.pop("type"), **fields)
