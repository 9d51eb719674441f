"""Reads a folder into `Content`, led by its types: each field is the file of that name."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ops.content.builder import fields_of
from ops.content.problems import BadContent, Finding
from ops.content.sources import TableSource, TomlSource
from ops.files.table import WORKBOOK
from ops.files.text import Unreadable, detect_encoding, is_utf, read_bytes
from ops.game.content_checks import problems
from rules.content import Content

BUILT_IN = files("rules") / "tables"
SUFFIXES = (".csv", ".tsv", ".xlsx", ".toml")

Source = TableSource | TomlSource


@cache
def builtin() -> Content:
    return _load(BUILT_IN)


def load(folder: str | PathLike[str]) -> Content:
    """Raises `BadContent`, with every problem that it can find."""
    return _load(Path(folder))


def read_fields(folder: Traversable, struct: type[Struct]) -> dict[str, Source]:
    """The file of each field but `version`. A field's default never stands in for its file."""
    try:
        entries = list(folder.iterdir())
    except OSError as error:
        message = f"cannot be read as a folder: {error.strerror}"
        raise BadContent([Finding(str(folder), message)]) from error
    sources: dict[str, Source] = {}
    findings = []
    for field in fields_of(struct):
        if field.name == "version":
            continue
        found = files_for(field.name, entries)
        if len(found) != 1:
            findings.append(_not_one_file(field.name, found))
            continue
        try:
            sources[field.name] = _read(found[0], field.name, field.type)
            findings += sources[field.name].findings
        except Unreadable as error:
            findings.append(Finding(found[0].name, error.message, error.row))
    if findings:
        raise BadContent(findings)
    return sources


def guessed_encodings(folder: Path) -> dict[str, str]:
    """For a folder that loads: each file that is not in a UTF, and what it is read as."""
    entries = list(folder.iterdir())
    used = [
        file
        for name in Content.__struct_fields__
        if name != "version"
        for file in files_for(name, entries)
    ]
    texts = {
        file.name: data for file in used if not (data := read_bytes(file)).startswith(WORKBOOK)
    }
    return {
        name: found for name, data in texts.items() if not is_utf(found := detect_encoding(data))
    }


def files_for(name: str, entries: Iterable[Traversable]) -> list[Traversable]:
    wanted = [name + suffix for suffix in SUFFIXES]
    found = [entry for entry in entries if entry.name.lower() in wanted]
    return sorted(found, key=lambda entry: entry.name)


def _load(folder: Traversable) -> Content:
    sources = read_fields(folder, Content)
    values: dict[str, Any] = {name: source.value for name, source in sources.items()}
    # The order of rows is hashed too: it is the order of choices, and of what the dice pick from.
    version = hashlib.sha256(msgspec.json.encode(values)).hexdigest()[:12]
    content = Content(version=version, **values)
    findings = [
        sources[table].locate(key, field, message)
        for table, key, field, message in problems(content)
    ]
    if findings:
        raise BadContent(findings)
    return content


def _read(file: Traversable, name: str, annotation: Any) -> Source:
    data = read_bytes(file)
    if file.name.lower().endswith(".toml"):
        return TomlSource(file.name, data, name, annotation)
    return TableSource(file.name, data, annotation)


def _not_one_file(name: str, found: list[Traversable]) -> Finding:
    if found:
        others = " and ".join(entry.name for entry in found[1:])
        return Finding(found[0].name, f"is the same table as {others}; keep only one")
    usual = next((entry.name for entry in files_for(name, BUILT_IN.iterdir())), name)
    return Finding(usual, "is missing; `sagwan content export` writes the files that are missing")
