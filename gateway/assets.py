"""Serves what browsers load: the JavaScript SDK at /sdk/, and each feature's own folders."""

from collections.abc import Iterator
from hashlib import sha256
from importlib.resources.abc import Traversable
from pathlib import Path, PurePath

from aiohttp import web
from aiohttp.typedefs import Handler

from persistence.apps import chosen_app
from rules.features.app import App

# Not `mimetypes`: on Windows it may call a script text/plain.
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Browsers revalidate each time, so that no page mixes the modules of two releases.
    "Cache-Control": "no-cache",
}


def client_folder(in_wheel: str, in_checkout: str) -> Path:
    """A wheel carries what browsers load inside this package, and a checkout in `clients/`."""
    here = Path(__file__).parent
    return here / in_wheel if (here / in_wheel).is_dir() else here.parent / "clients" / in_checkout


def add_assets(app: web.Application, game: App | None = None) -> None:
    """The files are read once, here, so no request ever names a path on disk."""
    features = (game or chosen_app()).features.values()
    folders = {path: folder for feature in features for path, folder in feature.folders.items()}
    for prefix, folder in (folders | {"/sdk": client_folder("sdk", "js/src")}).items():
        choose = _choosing(dict(_files_in(folder)))
        app.router.add_get(prefix + "/{name:.*}", choose)
        app.router.add_get(prefix, choose)

    async def go_home(_request: web.Request) -> web.Response:
        raise web.HTTPFound(next(iter(folders), "/console"))

    app.router.add_get("/", go_home)


def _files_in(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, Handler]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _files_in(entry, f"{prefix}{entry.name}/")
        elif PurePath(entry.name).suffix in _TYPES:
            yield prefix + entry.name, _serving(entry)


def _serving(path: Traversable) -> Handler:
    body = path.read_bytes()
    tag = sha256(body).hexdigest()[:16]
    headers = _HEADERS | {"ETag": f'"{tag}"'}

    async def serve(request: web.Request) -> web.Response:
        if any(known.value == tag for known in request.if_none_match or ()):
            return web.Response(status=304, headers=headers)
        return web.Response(
            body=body,
            content_type=_TYPES[PurePath(path.name).suffix],
            charset="utf-8",
            headers=headers,
        )

    return serve


def _choosing(files: dict[str, Handler]) -> Handler:
    async def choose(request: web.Request) -> web.StreamResponse:
        serve = files.get(request.match_info.get("name") or "index.html")
        if serve is None:
            raise web.HTTPNotFound
        return await serve(request)

    return choose
