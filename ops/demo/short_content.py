"""The built-in content with its matches cut short, so that the show takes under a minute."""

from pathlib import Path

from ops.content.export import export

WAVES = 3


def write_short_content(folder: Path) -> None:
    list(export(folder))
    waves = folder / "waves.csv"
    header, *rows = waves.read_text(encoding="utf-8").splitlines()
    early = [row for row in rows if int(row.partition(",")[0]) <= WAVES]
    waves.write_text("\n".join([header, *early]), encoding="utf-8")
