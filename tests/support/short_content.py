"""The built-in content, with matches of a few seconds in every mode."""

import csv
import re
import tempfile
from functools import cache
from pathlib import Path

from ops.content import load
from ops.content.export import export

WAVES = "wave,enemy,count,first_ms,every_ms\n1,melee,2,50,200\n2,ranged,1,50,200\n"
HORDES = "spirit,first_ms,last_ms,every_ms\nimp,50,950,300\nchief,500,500,50\nreaper,2000,2000,50\n"


@cache
def short_content(xp_per_enemy=20):
    with tempfile.TemporaryDirectory() as folder:
        return load(write_short_content(Path(folder), xp_per_enemy))


def write_short_content(folder, xp_per_enemy=20):
    list(export(folder))
    (folder / "waves.csv").write_text(WAVES)
    (folder / "hordes.csv").write_text(HORDES)
    set_columns(folder / "enemies.csv", hp=20, xp=xp_per_enemy)
    set_columns(folder / "spirits.csv", hp=10, armor_pct=0, xp=3 * xp_per_enemy)
    set_keys(folder / "arena.toml", first_wave_ms=100, rest_ms=200, spawn_distance=200)
    set_keys(folder / "survivor.toml", spawn_distance=200, time_limit_ms=4000)
    set_keys(folder / "boss.toml", hp=30, height=500, waking_ms=100, transition_ms=3000)
    return folder


def set_keys(file, **values):
    text = file.read_text(encoding="utf-8-sig")
    for key, value in values.items():
        text, count = re.subn(rf"(?m)^{key} = .*$", f"{key} = {value}", text)
        assert count, f"{file.name} has no {key}"
    file.write_text(text, encoding="utf-8")


def set_columns(file, **values):
    rows = list(csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines()))
    with file.open("w", encoding="utf-8", newline="") as table:
        writer = csv.DictWriter(table, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | values for row in rows)
