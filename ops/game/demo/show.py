"""The show itself."""

import asyncio
import errno
import os
import secrets
import socket
import tempfile
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path

from rich.text import Text

from events.combat import Mode
from events.streams import room_id_of
from ops.command_line.terminal import Failure, out, print_json
from ops.game.demo.cast import Bot, Part, Party
from ops.game.demo.proof import Check, check_store, resend_everything
from ops.game.demo.short_content import write_short_content
from ops.game.simulation.report import minutes
from ops.game.tables import print_history
from ops.serving.server_process import ServerProcess
from persistence.db.database import Access, Database
from persistence.db.locations import describe, parse_location
from persistence.game.history import history
from sagwan_client import Staff

KILL_AT_MS = 7000
SHOW_LIMIT_S = 300

CAST: dict[Mode, list[Part]] = {
    "arena": [
        Part("붉은도끼", "berserker", 15),
        Part("Nightfall", "dark_knight", 15),
        Part("바람 화살", "ranger", 40),
        Part("별지기", "healer", 15),
    ],
    "boss": [Part("Ember", "archmage", 15), Part("새벽", "paladin", 40)],
    "survivor": [Part("나그네", "sniper", 15)],
}


def _require_free(port: int) -> None:
    """Refuses a port in use before a store is made. The server reports other errors itself."""
    try:
        socket.create_server((os.environ.get("SAGWAN_HOST", "127.0.0.1"), port)).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Failure(
                f"port {port} is already in use. Stop the program that has it, or take any free "
                'port: `sagwan demo --port 0`, or `make demo ARGS="--port 0"`'
            ) from None


class Show:
    def __init__(self, db: str, port: int, as_json: bool) -> None:
        self._db, self._port, self._as_json = db, port, as_json
        self._token = os.environ.get("SAGWAN_ADMIN_TOKEN") or secrets.token_urlsafe(24)
        self._server = ServerProcess(db, port=port, env={"SAGWAN_ADMIN_TOKEN": self._token})
        self._clock = asyncio.get_running_loop().time

    async def run(self, *, stay: bool) -> None:
        _require_free(self._port)
        try:
            async with asyncio.timeout(SHOW_LIMIT_S):
                await self._perform()
            if stay:
                self._say_links()
                await self._server.process.wait()
        except TimeoutError:
            raise Failure(f"the show did not end within {SHOW_LIMIT_S} s") from None
        finally:
            await self._server.stop()

    async def _perform(self) -> None:
        self._heading("1. Start a server")
        with tempfile.TemporaryDirectory() as short:
            write_short_content(Path(short))
            await self._server.start("--content", short)
        store = describe(parse_location(self._db))
        self._say(f"Process {self._server.process.pid} serves {store} at {self._server.url}.")
        self._say("Its matches are cut short for the show.")

        async with AsyncExitStack() as clients:
            self._heading("2. Bots connect, advance and fight")
            parties = [await self._gather(clients, *entry) for entry in CAST.items()]
            bots = [bot for party in parties for bot in party.bots]
            for party in parties:
                await party.start()
            await asyncio.gather(self._crash(parties, bots), *map(self._play, parties))

            for party in parties:
                for bot in party.bots:
                    await bot.order("leave_room", roomId=room_id_of(party.match_id))
                    # A hero answers only after taking its letters, so this waits for them.
                    await bot.client.get_hero(bot.hero_id)
            resent = await resend_everything(bots)
        self._review(parties, resent)

    async def _gather(self, clients: AsyncExitStack, mode: Mode, parts: list[Part]) -> Party:
        bots = [Bot(self._server.url, part) for part in parts]
        for bot in bots:
            await clients.enter_async_context(bot.client)
            await bot.grow_up(Staff(self._server.url, self._token), mode)
        names = (f"{part.name} ({part.advanced_class} {part.level})" for part in parts)
        self._say(f"{mode}: {', '.join(names)}")
        return Party(mode, bots)

    async def _crash(self, parties: Sequence[Party], bots: Sequence[Bot]) -> None:
        while parties[0].t < KILL_AT_MS:  # noqa: ASYNC110 (the match clock has no event to await)
            await asyncio.sleep(0.05)
        self._heading("3. Kill the server in mid-fight, with commands in flight")
        in_flight = [asyncio.create_task(bot.spend_sp()) for bot in bots]
        await asyncio.wait(in_flight, return_when=asyncio.FIRST_COMPLETED)
        await self._server.kill()
        killed_at = self._clock()
        in_flight += [asyncio.create_task(bot.spend_sp()) for bot in bots]
        clocks = ", ".join(f"{party.mode} {party.t / 1000:.2f} s" for party in parties)
        self._say(f"Killed outright. The match clocks: {clocks}.")

        await self._server.start()
        self._heading("4. Start it again: the same bots finish the same matches")
        await asyncio.gather(*in_flight)
        self._say(
            f"Process {self._server.process.pid} is up. {self._clock() - killed_at:.1f} s after "
            "the kill, every bot is back and has its acks."
        )

    async def _play(self, party: Party) -> None:
        outcome = await party.play()
        ending = f"ends in {outcome} at {minutes(party.t)}"
        self._say(f"{party.mode}: match {party.match_id} {ending}, {party.highlight}.")

    def _review(self, parties: Sequence[Party], resent: Check) -> None:
        star = parties[0].bots[0]
        with Database(self._db, Access.READ) as database, database.reading() as connection:
            if not self._as_json:
                self._heading(f"5. sagwan history {star.hero_id}  ({star.part.name})")
                print_history(history(connection, star.hero_id), star.hero_id, fold_combat=True)
            checks = [*check_store(connection, parties), resent]
        self._heading("6. Nothing was lost, and nothing happened twice")
        for good, total, claim in checks:
            mark = Text("ok   ", "green") if good == total else Text("WRONG", "bold red")
            self._say(Text.assemble(mark, f" {good:,} of {total:,} {claim}"))
        if any(check.good != check.total for check in checks):
            raise Failure("the store does not agree with what the bots were told")

    def _say_links(self) -> None:
        self._heading("The server stays up until Ctrl+C")
        self._say(f"Game     {self._server.url}/play")
        self._say(f"Console  {self._server.url}/console")
        if "SAGWAN_ADMIN_TOKEN" not in os.environ:
            self._say(f"Token    {self._token}  (logs in to the console, for this run)")

    def _heading(self, text: str) -> None:
        self._say(Text(text, "bold"), indent="\n")

    def _say(self, text: str | Text, indent: str = "  ") -> None:
        if self._as_json:
            print_json({"message": str(text)})
        else:
            out.print(Text.assemble(indent, text), soft_wrap=True)
        out.file.flush()
