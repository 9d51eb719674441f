import codecs
import json
from contextlib import suppress

import pytest

from ops.cli import main
from ops.content import builtin


@pytest.fixture
def sagwan(monkeypatch, capfd):
    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["sagwan", "content", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capfd.readouterr()

    return run


def edit(file, old, new):
    file.write_bytes(file.read_bytes().replace(old, new))


def test_an_export_opens_in_excel_and_passes_the_check(sagwan, tmp_path):
    folder = tmp_path / "new" / "내 콘텐츠"
    assert sagwan("export", folder)[0] == 0
    assert (folder / "classes.csv").read_bytes().startswith(codecs.BOM_UTF8 + b"id,")
    assert sagwan("check", folder) == (
        0,
        f"No problems. Content version {builtin().version}.\n",
        "",
    )
    assert sagwan("export", folder)[0] == 0


@pytest.mark.parametrize("encoding", ["cp949", "utf-8", "utf-16", "utf-16-le"])
def test_a_folder_reads_in_any_encoding_and_the_check_names_a_guess(sagwan, tmp_path, encoding):
    sagwan("export", tmp_path)
    for file in tmp_path.iterdir():
        with suppress(UnicodeEncodeError):
            file.write_bytes(file.read_text("utf-8-sig").encode(encoding))
    status, out, err = sagwan("check", tmp_path)
    assert (status, out) == (0, f"No problems. Content version {builtin().version}.\n")
    assert "Read classes.csv as cp949" in err if encoding == "cp949" else err == ""


def test_exporting_again_keeps_edits_says_so_and_fills_gaps(sagwan, tmp_path):
    sagwan("export", tmp_path)
    edit(tmp_path / "classes.csv", b",400,", b",444,")
    (tmp_path / "progression.toml").unlink()
    status, out, err = sagwan("export", tmp_path, "--json")
    files = {line["file"]: line["status"] for line in map(json.loads, out.splitlines())}
    assert (files["classes.csv"], files["progression.toml"]) == ("kept", "written")
    assert (status, files["advancements.csv"]) == (1, "unchanged")
    assert "kept your classes.csv" in err
    assert json.loads(sagwan("check", tmp_path, "--json")[1])["changed"] == ["classes"]


def test_a_problem_exits_1_in_words_or_as_json(sagwan, tmp_path):
    sagwan("export", tmp_path)
    edit(tmp_path / "classes.csv", b",400,", b",lots,")
    status, out, err = sagwan("check", tmp_path)
    assert (status, out) == (1, "")
    assert "classes.csv, row 2, column hp: 'lots' is not a number" in err
    status, out, _ = sagwan("check", tmp_path, "--json")
    line = json.loads(out)
    assert (status, line["file"], line["row"], line["column"]) == (1, "classes.csv", 2, "hp")


@pytest.mark.parametrize("command", ["check", "export"])
def test_a_file_where_the_folder_should_be_exits_1_and_no_folder_exits_2(sagwan, tmp_path, command):
    (tmp_path / "file").touch()
    status, _, err = sagwan(command, tmp_path / "file")
    assert status == 1
    assert str(tmp_path / "file") in err
    assert sagwan(command)[0] == 2
