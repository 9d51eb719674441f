"""Follows the tutorial as its reader would."""

import asyncio
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from ops.serving.server_process import ServerProcess

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8")
SCRIPTS = Path(sys.executable).parent


async def output_of(program, *arguments):
    process = await asyncio.create_subprocess_exec(
        SCRIPTS / program, *arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    output = (await process.communicate())[0].decode()
    assert process.returncode == 0, output
    return output


def write_its_files():
    for block in re.findall(r"```python\n(.*?)```", TUTORIAL, re.DOTALL):
        name, at_the_end = re.match(r"# ([^,\n]+)(, at the end)?", block).groups()
        with Path(name).open("a" if at_the_end else "w", encoding="utf-8") as file:
            file.write(block)


async def test_it_leads_to_a_tested_feature_that_support_can_see(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await output_of("sagwan", "new", ".")
    write_its_files()
    assert "7 passed" in await output_of("pytest")

    monkeypatch.setenv("SAGWAN_APP", "game:app")
    async with ServerProcess("sagwan.db") as server:
        script = re.search(r"# play.py\n(.*?)```", TUTORIAL, re.DOTALL)[1]
        played = await output_of(
            "python", "-c", script.replace("http://127.0.0.1:8700", server.url)
        )
        monkeypatch.setenv("PLAYER", re.fullmatch(r"(\w+) has 110 coins\n", played)[1])

        steps = re.search(r"```console\n\$ (.*?)```", TUTORIAL, re.DOTALL)[1].split("\n$ ")
        for command, *lines in map(str.splitlines, steps):
            output = await output_of(*shlex.split(os.path.expandvars(command)))
            assert [line for line in lines if line not in output] == [], output
