import subprocess
import sys
import zipfile
from importlib.metadata import PathDistribution
from pathlib import Path

PROJECT = Path(__file__).parents[3] / "clients" / "python"
SERVER = {"actors", "events", "gateway", "migrations", "ops", "persistence", "rules"}


def test_the_client_builds_and_runs_alone_and_imports_nothing_of_the_server(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, PROJECT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("sagwan_client-*-py3-none-any.whl")
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)

    package, metadata = sorted(site.iterdir())
    assert (package / "py.typed").exists()
    required = PathDistribution(metadata).requires
    assert [each.partition(">")[0] for each in required] == ["aiohttp", "msgspec"]

    probe = "import sys, sagwan_client; print(sagwan_client.__file__, *sys.modules, sep='\\n')"
    printed = subprocess.check_output([sys.executable, "-c", probe], cwd=site, text=True)
    location, *modules = printed.splitlines()
    assert Path(location).parent == package
    assert not SERVER & set(modules)
