"""Keeps blobs outside the database. A location is a folder's full path, or `s3://BUCKET/PREFIX`."""

import re
from importlib.util import find_spec
from pathlib import Path
from secrets import token_hex
from urllib.parse import quote

from persistence.archive.index import Archive
from persistence.errors import Unreachable
from persistence.syncing import sync_file, sync_folder

_S3 = "s3://"
_NO_EXTRA = "an S3 bucket needs the `s3` extra of Sagwan"
_NAME_CHARACTERS = 120
# A mistyped bucket must not become a folder, which a container would lose. `C:` is a drive.
_LIKE_A_URL = re.compile(r"://|^\s*([a-z][a-z0-9]+:|s3//)", re.IGNORECASE)


def parse(text: str) -> str:
    """Raises ValueError, without repeating a text that may hold a password."""
    if not _LIKE_A_URL.search(text):
        return str(_folder(text))
    if not re.fullmatch(rf"{_S3}[\w.-]+(/[\w-][\w.=-]*)*/?", text, re.ASCII):
        raise ValueError(
            "give a folder, or s3://BUCKET/PREFIX; keys and an endpoint go in AWS_ACCESS_KEY_ID, "
            "AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL"
        )
    if find_spec("obstore") is None:
        raise ValueError(_NO_EXTRA)
    return text.rstrip("/")


def _folder(text: str) -> Path:
    if not text.strip():
        raise ValueError("give a folder, or s3://BUCKET/PREFIX")
    try:
        path = Path()
        for part in Path(text).expanduser().absolute().parts:
            # The path is kept for years, and what `..` leads out of may be gone by then.
            path = path.resolve().parent if part == ".." else path / part
        if path.exists() and not path.is_dir():
            raise ValueError(f"{path} is not a folder")
    except OSError as error:
        raise ValueError(f"cannot use {text}: {error.strerror}") from None
    except RuntimeError as error:  # An unknown `~user`, or a loop of links.
        raise ValueError(f"cannot use {text}: {error}") from None
    return path


def name_of(archive: Archive) -> str:
    """The checksum is in it, so a second try, another node or another store does no harm."""
    stream, code = quote(archive.stream, safe="").replace("%", "_"), archive.checksum.hex()
    versions = f"{archive.first_version}-{archive.last_version}"
    return f"{code[:2]}/{stream[:_NAME_CHARACTERS]}.{versions}.{code[:24]}.xz"


def put(location: str, archive: Archive, blob: bytes) -> None:
    """Returns once the blob is durable, and has been read back."""
    name = name_of(archive)
    if location.startswith(_S3):
        _require_extra(location)
        from persistence.archive import buckets

        buckets.at(location).put(name, blob)
    else:
        try:
            _write(Path(location, name), blob)
        except OSError as error:
            raise Unreachable(f"cannot write to {location}: {error.strerror}") from error
    if get(location, archive, patient=True) != blob:
        raise Unreachable(f"{location} did not give back what was written to {name}")


def get(location: str, archive: Archive, *, patient: bool) -> bytes | None:
    """None if it is not there. Raises `Unreachable` if nobody can tell."""
    if location.startswith(_S3):
        _require_extra(location)
        from persistence.archive import buckets

        return buckets.at(location).get(name_of(archive), patient=patient)
    try:
        with Path(location, name_of(archive)).open("rb") as file:
            return file.read(archive.size + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Unreachable(f"cannot read from {location}: {error.strerror}") from error


def _require_extra(location: str) -> None:
    if find_spec("obstore") is None:
        raise Unreachable(f"cannot use {location}: {_NO_EXTRA}")


def _write(path: Path, blob: bytes) -> None:
    """obstore's own folders are never synced."""
    new = [folder for folder in path.parents if not folder.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{token_hex(8)}.partial")
    try:
        draft.write_bytes(blob)
        sync_file(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    for folder in path.parents[: max(2, len(new) + 1)]:
        sync_folder(folder)
