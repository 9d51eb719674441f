"""PostgreSQL and NATS on loopback, for `make cluster`, the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import SystemRandom
from typing import Self

from ops.command_line.terminal import Failure

WAIT_S = 60


class NotInstalled(Failure):
    def __init__(self, package: str) -> None:
        super().__init__(
            f"{package} is not installed: `apt install {package}`, `brew install {package}` "
            f"or `conda install -c conda-forge {package}`"
        )


def free_port() -> int:
    """Not one of the system's choosing, which any outgoing connection could take next."""
    for port in SystemRandom().sample(range(20_000, 32_768), 100):
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("no port on loopback is free")


class Postgres:
    """It trusts whoever is on this machine, and its data is deleted when it ends."""

    def __init__(self, *settings: str) -> None:
        """Each setting is `NAME=VALUE`."""
        self._settings = ("unix_socket_directories=", *settings)
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
        initdb = debian[0] if debian else shutil.which("initdb")
        if initdb is None:
            raise NotInstalled("postgresql")
        self.binaries = Path(initdb).resolve().parent
        self.port = free_port()
        self._numbers = count(1)
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="sagwan-postgres-"))
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "-U", "sagwan", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(Failure):
            self.stop()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        options = " -c ".join((f"-p {self.port} -h 127.0.0.1", *self._settings))
        self._run("pg_ctl", "start", "-w", "-l", str(self.folder / "log"), "-o", options)

    def stop(self, mode: str = "immediate") -> None:
        self._run("pg_ctl", "stop", "-w", "-m", mode)

    def url(self, database: str) -> str:
        return f"postgresql://sagwan@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        name = f"game_{next(self._numbers)}"
        self._call("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "sagwan", name)
        return self.url(name)

    def _run(self, program: str, *arguments: str) -> None:
        self._call(program, "-D", str(self.folder / "data"), *arguments)

    def _call(self, program: str, *arguments: str) -> None:
        done = subprocess.run(
            [self.binaries / program, *arguments],
            user=self._user,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=WAIT_S,
        )
        if done.returncode != 0:
            raise Failure(f"{program} failed: {done.stderr.strip()}")


class Nats:
    def __init__(self, *options: str) -> None:
        program = shutil.which("nats-server") or shutil.which("nats-server", path="/usr/sbin")
        if program is None:
            raise NotInstalled("nats-server")
        self.port = free_port()
        self.url = f"nats://127.0.0.1:{self.port}"
        self._command = [program, "--addr", "127.0.0.1", "--port", str(self.port), *options]

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self.process = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)
        give_up_at = time.monotonic() + WAIT_S
        while self.process.poll() is None and time.monotonic() < give_up_at:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), WAIT_S):
                return
            time.sleep(0.02)
        self.stop()
        raise Failure("nats-server did not start")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
