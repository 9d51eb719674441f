"""Puts files and their names on disk, so that a power cut loses neither."""

import errno
import os
import sys
from pathlib import Path

if sys.platform == "darwin":
    import fcntl


def sync_file(path: Path) -> None:
    with path.open("r+b") as file:
        if sys.platform == "darwin":  # There fsync leaves the data in the drive's cache.
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)
        else:
            os.fsync(file)


def sync_folder(path: Path) -> None:
    try:
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        # Windows cannot open a folder, and some shares and memory sticks cannot sync one.
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EINVAL, errno.ENOTSUP):
            raise
