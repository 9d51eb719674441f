"""What `--db` takes, and how a store is named in messages."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from persistence.errors import StoreError

_UNUSUAL_HOSTS = re.compile(r"([\w+]+://(?:[^/?]*@)?)([^/?@]*[,%][^/?@]*)((?:/[^?@]*)?(?:\?.*)?)")


def parse_location(location: str) -> URL:
    """Take a file path, or a URL of libpq or SQLAlchemy."""
    if "://" not in location:
        return URL.create("sqlite", database=str(Path(location).expanduser().resolve()))
    try:
        url = _parse_url(location)
    except (ArgumentError, ValueError):
        raise StoreError("--db is neither a file path nor a database URL") from None
    backend = url.get_backend_name()
    if backend in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if backend != "sqlite":
        raise StoreError(f"a store is SQLite or PostgreSQL, not {backend}")
    if url.database in (None, "", ":memory:"):
        raise StoreError("a SQLite store needs a file: one in memory would lose everything")
    return parse_location(str(url.database))


def _parse_url(location: str) -> URL:
    """SQLAlchemy takes several hosts, or a socket's folder, only as parameters."""
    parameters: dict[str, Any] = {}
    if parts := _UNUSUAL_HOSTS.fullmatch(location):
        hosts = [[*re.split(r":(?=\d*$)", host), ""] for host in parts[2].split(",")]
        parameters["host"] = ",".join(unquote(host[0].strip("[]")) for host in hosts)
        if any(host[1] for host in hosts):
            parameters["port"] = ",".join(host[1] for host in hosts)
        location = parts[1] + parts[3]
    url = make_url(location)
    # To libpq a plus is a plus. In `options` it is a space, which is how SQLAlchemy writes one.
    for name, values in parse_qs(location.rpartition("?")[2].replace("+", "%2B")).items():
        if name != "options" and isinstance(url.query.get(name), str):
            parameters[name] = values[0]
    url = url.update_query_dict(parameters)
    if isinstance(port := url.query.get("port"), str) and "," not in port:  # One port is for all.
        ports = [port for _ in str(url.query.get("host")).split(",")]
        url = url.update_query_dict({"port": ",".join(ports)})
    return url


def describe(url: URL) -> str:
    """Names a store without its password."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    where = {name: url.query[name] for name in ("host", "port") if name in url.query}
    return unquote(url.set(drivername="postgresql", query=where).render_as_string())
