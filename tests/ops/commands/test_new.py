"""`tests/test_distribution.py` runs a new project's tests and its server."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(sys.executable).parent


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("where", [".", "not/there/yet"])
def test_it_writes_a_project_whose_code_is_one_package(sagwan, tmp_path, where):
    done = sagwan("new", str(tmp_path / where))

    assert done.status == 0
    assert "sagwan serve --app game:app" in done.out
    assert files_in(tmp_path / where) == {
        *(".gitignore", "README.md", "pyproject.toml"),
        *("game/__init__.py", "game/wallet.py", "tests/test_wallet.py"),
    }


@pytest.mark.parametrize(
    ("where", "complaint"), [(".", "is not empty"), ("README.md", "cannot write a project in")]
)
def test_it_leaves_alone_what_is_there(sagwan, tmp_path, where, complaint):
    (tmp_path / "README.md").write_text("mine")

    done = sagwan("new", str(tmp_path / where))

    assert done.status == 1
    assert complaint in done.err
    assert files_in(tmp_path) == {"README.md"}
    assert (tmp_path / "README.md").read_text() == "mine"


@pytest.mark.parametrize(
    ("command", "loose"),
    [
        (["sagwan", "protocol", "--app", "game:app"], "events.py"),
        (["pytest", "-p", "no:asyncio"], "rules.py"),
        (["python", "-c", "import sagwan"], "events.py"),
        (["python", "-c", "import sagwan.testing"], "actors/__init__.py"),
    ],
)
def test_a_loose_module_with_one_of_our_names_gets_a_clear_error(sagwan, tmp_path, command, loose):
    sagwan("new", str(tmp_path))
    (tmp_path / loose).parent.mkdir(exist_ok=True)
    (tmp_path / loose).write_text("")

    program = [SCRIPTS / command[0], *command[1:]]
    done = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode != 0
    assert f"{loose} has the name of Sagwan's own package" in done.stdout + done.stderr


def test_so_does_a_loose_folder_that_our_package_hides(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/mine.py").write_text("")
    (tmp_path / "game.py").write_text("import rules.mine")

    program = [SCRIPTS / "sagwan", "protocol", "--app", "game:app"]
    done = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True)

    assert "has the name of Sagwan's own package `rules`" in " ".join(done.stderr.split())
