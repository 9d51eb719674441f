"""An S3 bucket, used so that one which hangs cannot take up the threads that read the store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from threading import BoundedSemaphore
from time import monotonic

from obstore.exceptions import BaseError
from obstore.store import S3Store

from persistence.errors import Unreachable

CALL_S = 4
"""For one try. One that fails within `RETRY_S` is tried again, twice at most."""
RETRY_S = 1
CALLS_AT_ONCE = 2
"""Half of the threads that read the store."""
TURN_S = 0.5
"""The longest wait to be one of those calls."""
REST_S = 2
"""After a failure, calls fail at once for this long."""

_ENDPOINTS = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")


class Bucket:
    """Its keys, region and endpoint come from the usual `AWS_` variables."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._turns = BoundedSemaphore(CALLS_AT_ONCE)
        self._rests_until, self._problem = 0.0, ""
        is_plain = any(os.environ.get(name, "").startswith("http://") for name in _ENDPOINTS)
        with self._calling():
            self._store = S3Store.from_url(
                location,
                client_options={"timeout": timedelta(seconds=CALL_S), "allow_http": is_plain},
                retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=RETRY_S)},
            )

    def put(self, name: str, blob: bytes) -> None:
        with self._calling():
            try:
                self._store.put(name, blob)
            except FileNotFoundError:
                raise Unreachable(f"cannot use {self._location}: there is no such bucket") from None

    def get(self, name: str) -> bytes | None:
        with self._calling():
            try:
                return bytes(self._store.get(name).bytes())
            except FileNotFoundError:
                return None

    @contextmanager
    def _calling(self) -> Iterator[None]:
        if monotonic() < self._rests_until:
            raise Unreachable(self._problem)
        if not self._turns.acquire(timeout=TURN_S):
            raise self._failure("it answers too slowly")
        try:
            yield
        except (BaseError, OSError) as error:
            raise self._failure(str(error).partition("\n")[0]) from error
        finally:
            self._turns.release()

    def _failure(self, cause: str) -> Unreachable:
        self._problem = f"cannot use {self._location}: {cause}"
        self._rests_until = monotonic() + REST_S
        return Unreachable(self._problem)


at = cache(Bucket)
