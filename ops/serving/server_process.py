"""`sagwan serve` as a child process, for code that needs to kill and restart it."""

import asyncio
import os
import sys
import tempfile
import weakref
from collections.abc import Mapping
from contextlib import suppress
from typing import Self

import msgspec
from yarl import URL

from ops.command_line.terminal import Failure

START_S = 60
STOP_S = 30


class ServerProcess:
    """It comes back on the same port each time that it is started."""

    def __init__(
        self, db: str, *options: str, port: int = 0, env: Mapping[str, str] | None = None
    ) -> None:
        self._arguments = ("-m", "ops", "serve", "--json", "--db", db, *options)
        self._port, self._env = port, os.environ | dict(env or {})
        self._log = tempfile.TemporaryFile("a+", encoding="utf-8")  # noqa: SIM115
        weakref.finalize(self, self._log.close)
        self.url = ""
        self.new_admin_token: str | None = None

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    @property
    def log(self) -> str:
        """Standard error, of every start so far."""
        self._log.seek(0)
        return self._log.read()

    async def start(self, *options: str) -> None:
        """`options` are for this start alone."""
        self.process = await asyncio.create_subprocess_exec(
            sys.executable,
            *self._arguments,
            *options,
            f"--port={self._port}",
            stdout=asyncio.subprocess.PIPE,
            stderr=self._log,
            env=self._env,
        )
        line = b""
        try:
            async with asyncio.timeout(START_S):
                line = await self.process.stdout.readline() if self.process.stdout else b""
        finally:
            if not line:
                await self.kill()
        if not line:
            cause = self.log.rpartition("Error: ")[2].strip()
            raise Failure(f"the server did not start: {cause}")
        facts = msgspec.json.decode(line)
        self.url, self.new_admin_token = facts["url"], facts.get("adminToken")
        self._port = URL(self.url).port or 0

    async def kill(self) -> None:
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                self.process.kill()
        await self.process.wait()

    async def stop(self) -> int:
        """Asks it to drain, and returns its exit status."""
        try:
            if self.process.returncode is None:
                with suppress(ProcessLookupError):
                    self.process.terminate()
            async with asyncio.timeout(STOP_S):
                return await self.process.wait()
        finally:
            await self.kill()
