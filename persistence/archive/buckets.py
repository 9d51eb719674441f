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

from persistence.errors import Unreachable, first_line

PATIENT_S = 15
"""For one try of work that nobody waits for. One that fails early is tried up to 5 times more."""
HURRIED_S = 4
"""The same for a read that somebody waits for."""
HURRIED_AT_ONCE = 2
"""Half of the threads that read the store."""
TURN_S = 0.5
"""The longest wait to be one of those reads."""
REST_S = 2
"""After one of them has failed, the others fail at once for this long."""

_ENDPOINTS = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")


class Bucket:
    """Its keys, region and endpoint come from the usual `AWS_` variables."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._turns = BoundedSemaphore(HURRIED_AT_ONCE)
        self._rests_until, self._problem = 0.0, ""
        with self._calling():
            self._patient, self._hurried = _store(location, PATIENT_S), _store(location, HURRIED_S)

    def put(self, name: str, blob: bytes) -> None:
        with self._calling():
            try:
                self._patient.put(name, blob)
            except FileNotFoundError:
                raise OSError("there is no such bucket") from None

    def get(self, name: str, *, patient: bool) -> bytes | None:
        if patient:
            return self._get(self._patient, name)
        if monotonic() < self._rests_until:
            raise Unreachable(self._problem)
        if not self._turns.acquire(timeout=TURN_S):
            raise self._rest(Unreachable(f"cannot use {self._location}: it answers too slowly"))
        try:
            return self._get(self._hurried, name)
        except Unreachable as error:
            self._rest(error)
            raise
        finally:
            self._turns.release()

    def _get(self, store: S3Store, name: str) -> bytes | None:
        with self._calling():
            try:
                return bytes(store.get(name).bytes())
            except FileNotFoundError:
                return None

    def _rest(self, error: Unreachable) -> Unreachable:
        self._rests_until, self._problem = monotonic() + REST_S, str(error)
        return error

    @contextmanager
    def _calling(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError) as error:
            cause = first_line(error).partition(": <?xml")[0]
            raise Unreachable(f"cannot use {self._location}: {cause}") from error


at = cache(Bucket)


def _store(location: str, timeout_s: float) -> S3Store:
    is_plain = any(os.environ.get(name, "").startswith("http://") for name in _ENDPOINTS)
    return S3Store.from_url(
        location,
        client_options={"timeout": timedelta(seconds=timeout_s), "allow_http": is_plain},
        retry_config={"max_retries": 5, "retry_timeout": timedelta(seconds=timeout_s / 4)},
    )
