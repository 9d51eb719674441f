import errno
import os

import pytest

from persistence.syncing import sync_folder


def failing_with(number):
    def fsync(_descriptor):
        raise OSError(number, os.strerror(number))

    return fsync


def test_a_folder_that_cannot_be_synced_passes_but_a_failing_disk_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing_with(errno.EINVAL))
    sync_folder(tmp_path)
    monkeypatch.setattr(os, "fsync", failing_with(errno.EIO))
    with pytest.raises(OSError, match="Input/output error"):
        sync_folder(tmp_path)
