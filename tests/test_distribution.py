"""What a newcomer gets: the wheel, the demo, a new project and the examples."""

import asyncio
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from functools import partial
from pathlib import Path

import pytest

from ops.serving.server_process import ServerProcess
from sagwan_client import Client

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text("utf-8")
README_FEATURE, README_CLIENT = re.findall(r"```python\n(.*?)```", README, re.DOTALL)


def install(project, folder):
    """Builds a project's wheel, and unpacks it in the folder."""
    wheels = folder.with_name(f"{folder.name}-{project.name}")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", wheels, project]
    subprocess.run(build, check=True, capture_output=True)
    zipfile.ZipFile(next(wheels.glob("*.whl"))).extractall(folder)
    return folder


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return install(ROOT, tmp_path_factory.mktemp("wheel") / "installed")


def first_on_the_path(*folders):
    return {"PYTHONPATH": os.pathsep.join(map(str, folders)), "PYTHONUTF8": "1"}


def python(*arguments, cwd, env):
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env=os.environ | env,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


async def first_ack(db, app, env, command, **fields):
    async with (
        ServerProcess(db, "--app", app, env=env) as server,
        Client(server.url, device_id="the device of a newcomer") as client,
    ):
        return (await client.command(command, **fields)).raw


def test_the_wheel_runs_the_demo_outside_the_checkout(wheel, tmp_path):
    sagwan = partial(python, "-m", "ops", cwd=tmp_path, env=first_on_the_path(wheel))

    show = sagwan("demo", "--exit", "--port", "0")

    assert "Killed outright" in show
    for mode in ("arena", "boss", "survivor"):
        assert re.search(rf"{mode}: match \S+ ends in (victory|defeat)", show)
    assert re.search(r"ok +(\d+) of \1 acked commands are in the log exactly once", show)
    assert "berserker" in sagwan("show", "붉은도끼")
    assert "영웅을 만들었습니다" in sagwan("history", "붉은도끼", "--lang", "ko")


def test_the_image_is_built_from_all_that_the_wheel_holds():
    let_in = re.findall(r"^!(.+)", (ROOT / "ops/Dockerfile.dockerignore").read_text(), re.MULTILINE)
    build = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]
    assert {path.split("/")[0] for path in build["targets"]["wheel"]["only-include"]} <= {*let_in}


async def test_a_new_project_passes_its_tests_and_serves_with_only_the_wheel(
    wheel, tmp_path, db, monkeypatch
):
    env, project = first_on_the_path(wheel), tmp_path / "my game"
    python("-m", "ops", "new", project, cwd=tmp_path, env=env)
    assert (project / ".gitignore").is_file()

    # As the scripts `pytest` and `sagwan` run: without the working folder on the path.
    env |= {"PYTHONSAFEPATH": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert "4 passed" in python("-m", "pytest", cwd=project, env=env)
    monkeypatch.chdir(project)
    assert (await first_ack(db, "game:app", env, "spend", amount=30))["wallet"] == {"coins": 70}


@pytest.mark.parametrize(
    ("example", "command", "fields", "view"),
    [
        ("guilds", "create_guild", {"name": "Tigers"}, "guild"),
        ("hill", "create_room", {"mode": "hill"}, "room"),
    ],
)
async def test_an_example_installs_on_its_own_and_serves(
    wheel, tmp_path, db, monkeypatch, example, command, fields, view
):
    installed = install(ROOT / "examples" / example, tmp_path / "installed")
    assert not (wheel / example).exists()
    monkeypatch.chdir(tmp_path)

    ack = await first_ack(
        db, f"{example}:app", first_on_the_path(wheel, installed), command, **fields
    )

    assert ack[view].items() >= fields.items()


async def test_the_readmes_feature_is_served(tmp_path, db, monkeypatch):
    assert len(README_FEATURE.splitlines()) <= 20
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.py").write_text(README_FEATURE)

    assert (await first_ack(db, "game:app", {}, "spend", amount=30))["wallet"] == {"coins": 70}


async def test_the_readmes_example_runs(site):
    assert len([line for line in README_CLIENT.splitlines() if line]) <= 10
    program = README_CLIENT.replace("http://127.0.0.1:8700", site.url)
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", program, stdout=subprocess.PIPE
    )
    assert b"Mina is playing in room" in (await process.communicate())[0]
    assert process.returncode == 0
