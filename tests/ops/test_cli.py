import os
from types import SimpleNamespace

import typer.core


def test_on_windows_a_star_is_not_taken_for_the_files_of_the_folder(sagwan, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "heroes.csv").write_text("id,class,level\na,mage,1\n")
    # Only Click is told that this is Windows, since pathlib would refuse to go on.
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    done = sagwan("import", "*.csv", "--dry-run")
    assert done.status == 1
    assert "*.csv: cannot be read" in done.err
