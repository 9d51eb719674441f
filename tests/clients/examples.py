"""The example apps, each in a server that a test may kill."""

import os

from ops.serving.server_process import ServerProcess
from tests.support.node import ROOT


def example_server(name, db):
    path = os.pathsep.join([str(ROOT / "examples" / name), os.environ.get("PYTHONPATH", ".")])
    return ServerProcess(db, "--app", f"{name}:app", env={"PYTHONPATH": path})
