"""Copies the built-in content into a folder, for editing."""

import codecs
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Literal, NamedTuple

from ops.command_line.terminal import Failure
from ops.content.loader import BUILT_IN, SUFFIXES, files_for
from ops.files.text import Unreadable, decode, read_bytes


class Exported(NamedTuple):
    file: str
    status: Literal["written", "unchanged", "kept"]
    """`kept` is a file that differs from the built-in one, and was left as it is."""


def export(folder: Path) -> Iterator[Exported]:
    """Writes the files that are missing, and never touches one that is there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        present = list(folder.iterdir())
        for file in sorted(BUILT_IN.iterdir(), key=lambda file: file.name):
            if not file.name.endswith(SUFFIXES):
                continue
            text = decode(read_bytes(file))
            # The designer may have turned classes.csv into classes.xlsx.
            if theirs := files_for(Path(file.name).stem, present):
                yield Exported(theirs[0].name, "unchanged" if _holds(theirs[0], text) else "kept")
                continue
            # Without the mark, Excel reads a CSV in the system's code page and garbles Hangul.
            mark = codecs.BOM_UTF8 if file.name.endswith(".csv") else b""
            with (folder / file.name).open("xb") as stream:
                stream.write(mark + text.encode())
            yield Exported(file.name, "written")
    except OSError as error:
        raise Failure(f"cannot export to {folder}: {error.strerror}") from error


def _holds(file: Traversable, text: str) -> bool:
    try:
        return decode(read_bytes(file)) == text
    except Unreadable:
        return False
