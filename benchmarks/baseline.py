"""Takes one measurement in a process of its own, with today's code or with an earlier commit's."""

import os
import subprocess
import sys
from pathlib import Path

RELEASED = "f14d6b0"
TODAY = Path(__file__).parents[1]


def export(commit: str, folder: Path) -> Path:
    archive = subprocess.check_output(["git", "-C", TODAY, "archive", commit])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    modules = "benchmarks/colyseus/node_modules"
    (folder / modules).symlink_to(TODAY / modules)
    return folder


def measure(tree: Path, db: str, work: str, *arguments: object) -> float:
    """`work` is a function of `works.py`."""
    path = os.pathsep.join(map(str, (tree, tree / "clients/python", TODAY / "benchmarks/.peers")))
    program = [sys.executable, "-P", str(TODAY / "benchmarks/works.py")]
    command = [*program, work, db, *map(str, arguments)]
    return float(subprocess.check_output(command, cwd=tree, env=os.environ | {"PYTHONPATH": path}))
