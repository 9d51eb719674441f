"""The built-in content with its matches cut short, so that the show takes under a minute."""

import re
from pathlib import Path

from ops.content.export import export

WAVES = 3
HORDES = "imp,1000,25000,700\nwisp,8000,25000,2500\nchief,9000,9000,1000\nreaper,20000,20000,1000\n"
FIGURES = {
    "boss.toml": {"party_pct": "[30, 55, 80, 105]"},
    "survivor.toml": {
        "hearts": "6",
        "base_xp": "10",
        "xp_per_level": "1",
        "time_limit_ms": "35000",
    },
}


def write_short_content(folder: Path) -> None:
    list(export(folder))
    header, *rows = _read(folder / "waves.csv").splitlines()
    early = [row for row in rows if int(row.partition(",")[0]) <= WAVES]
    _write(folder / "waves.csv", "\n".join([header, *early]))
    _write(folder / "hordes.csv", _read(folder / "hordes.csv").splitlines()[0] + "\n" + HORDES)
    _write(folder / "spirits.csv", _read(folder / "spirits.csv").replace(",400,90,", ",400,0,"))
    for name, figures in FIGURES.items():
        text = _read(folder / name)
        for key, figure in figures.items():
            text = re.sub(rf"(?m)^{key} = .*", f"{key} = {figure}", text)
        _write(folder / name, text)


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def _write(file: Path, text: str) -> None:
    file.write_text(text, encoding="utf-8")
