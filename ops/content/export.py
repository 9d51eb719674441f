"""Copies an app's default content into a folder, for editing."""

import codecs
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Literal, NamedTuple

from ops.command_line.terminal import Failure
from ops.content.loader import files_for, tables_of
from ops.files.text import Unreadable, decode, read_bytes
from persistence.apps import chosen_app
from rules.features.app import App


class Exported(NamedTuple):
    file: str
    status: Literal["written", "unchanged", "kept"]
    """`kept` is a file that differs from the built-in one, and was left as it is."""


def export(folder: Path, app: App | None = None) -> Iterator[Exported]:
    """Writes the files that are missing, and never touches one that is there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        present = list(folder.iterdir())
        for file in sorted(_default_files(app or chosen_app()), key=lambda file: file.name):
            data = _for_editing(file)
            # The designer may have turned classes.csv into classes.xlsx.
            if theirs := files_for(Path(file.name).stem, present):
                yield Exported(theirs[0].name, "unchanged" if _holds(theirs[0], data) else "kept")
                continue
            with (folder / file.name).open("xb") as stream:
                stream.write(data)
            yield Exported(file.name, "written")
    except OSError as error:
        raise Failure(f"cannot export to {folder}: {error.strerror}") from error


def _default_files(app: App) -> Iterator[Traversable]:
    for tables in tables_of(app):
        for name in tables.kind.__struct_fields__:
            yield from files_for(name, tables.defaults.iterdir())


def _for_editing(file: Traversable) -> bytes:
    if file.name.endswith(".xlsx"):
        return read_bytes(file)
    # Without a BOM, Excel reads a CSV in the system's code page and garbles Hangul.
    mark = codecs.BOM_UTF8 if file.name.endswith(".csv") else b""
    return mark + decode(read_bytes(file)).encode()


def _holds(file: Traversable, data: bytes) -> bool:
    try:
        return _for_editing(file).removeprefix(codecs.BOM_UTF8) == data.removeprefix(
            codecs.BOM_UTF8
        )
    except Unreadable:
        return False
