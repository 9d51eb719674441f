"""A real S3 server on loopback: SeaweedFS, with made-up keys."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from obstore.exceptions import BaseError
from obstore.store import S3Store

from ops.cluster.programs import WAIT_S, free_port
from tests.support.programs import missing

KEY, SECRET = "made-up-key", "made-up-secret"
BUCKET = "archives"


class Seaweed:
    def __init__(self, folder):
        program = shutil.which("weed")
        if program is None:
            missing("seaweedfs is not installed: `conda install -c conda-forge seaweedfs`")
        parts = ("master", "volume", "filer", "s3")
        names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
        ports = set()
        while len(ports) < len(names):
            ports.add(free_port())
        self._folder, self._ports = folder, dict(zip(names, ports, strict=True))
        self.url = f"http://127.0.0.1:{self._ports['s3.port']}"
        self.env = {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_REGION": "us-east-1",
        }
        credentials = [{"accessKey": KEY, "secretKey": SECRET}]
        user = {"name": "test", "credentials": credentials, "actions": ["Admin"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [user]}))
        self._command = [
            *(program, "server", "-s3", f"-dir={folder}", f"-s3.config={folder / 's3.json'}"),
            *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
            *("-master.peers=none", "-master.volumeSizeLimitMB=16", "-s3.port.iceberg=0"),
            *(f"-{name}={port}" for name, port in self._ports.items()),
        ]

    def __enter__(self):
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                self._command, cwd=self._folder, stderr=log, stdout=log
            )
        give_up_at = time.monotonic() + WAIT_S
        while self._process.poll() is None and time.monotonic() < give_up_at:
            with suppress(OSError, BaseError):
                self._make_bucket()
                self.store().put("probe", b"")
                return self
            time.sleep(0.05)
        self.__exit__()
        raise RuntimeError(
            f"seaweedfs did not start:\n{(self._folder / 'log').read_text()[-2000:]}"
        )

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        for port in self._ports.values():  # It makes these wherever its data is.
            for socket in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                socket.unlink(missing_ok=True)

    def store(self, prefix=None):
        return S3Store(
            BUCKET,
            prefix=prefix,
            endpoint=self.url,
            access_key_id=KEY,
            secret_access_key=SECRET,
            client_options={"allow_http": True},
            retry_config={"max_retries": 0},
        )

    @contextmanager
    def frozen(self):
        """Its sockets stay open, and nothing answers."""
        os.kill(self._process.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(self._process.pid, signal.SIGCONT)

    def _make_bucket(self):
        """A bucket is a folder of the filer, which asks for no keys."""
        url = f"http://127.0.0.1:{self._ports['filer.port']}/buckets/{BUCKET}/"
        with suppress(OSError):  # An earlier try has made it.
            build_opener(ProxyHandler({})).open(Request(url, method="POST"), timeout=WAIT_S).close()
