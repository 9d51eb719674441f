import runpy
import shutil

import pytest

from ops.cluster import programs


@pytest.mark.parametrize(
    ("missing", "package"), [("initdb", "postgresql"), ("nats-server", "nats-server")]
)
def test_make_cluster_says_what_to_install(monkeypatch, capsys, missing, package):
    monkeypatch.setattr(programs.Path, "glob", lambda *_: [])
    monkeypatch.setattr(shutil, "which", lambda name, **_: None if name == missing else name)
    with pytest.raises(SystemExit, match="1"):
        runpy.run_module("ops.cluster")
    assert f"{package} is not installed: `apt install {package}`" in " ".join(
        capsys.readouterr().err.split()
    )
