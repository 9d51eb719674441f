"""What a newcomer gets: the wheel, the demo and the README's example."""

import asyncio
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_runs_the_demo_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    # The wheel comes first on the path, for the demo and for the server that it starts.
    env = os.environ | {"PYTHONPATH": str(tmp_path / "installed"), "PYTHONUTF8": "1"}

    def sagwan(*arguments):
        command = [sys.executable, "-m", "ops", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    show = sagwan("demo", "--exit", "--port", "0")

    assert "Killed outright" in show
    for mode in ("arena", "boss", "survivor"):
        assert re.search(rf"{mode}: match \S+ ends in (victory|defeat)", show)
    assert re.search(r"ok +(\d+) of \1 acked commands are in the log exactly once", show)
    assert "berserker" in sagwan("show", "붉은도끼")


async def test_the_readmes_example_runs(site):
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[
        1
    ]
    assert len([line for line in example.splitlines() if line]) <= 10
    program = example.replace("http://127.0.0.1:8700", site.url)
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", program, stdout=subprocess.PIPE
    )
    assert b"Mina is playing in room" in (await process.communicate())[0]
    assert process.returncode == 0
