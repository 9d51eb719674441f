"""Serves what browsers load: the game at /play, and the JavaScript SDK at /sdk/."""

from hashlib import sha256
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

_GAME = Path(__file__).with_name("play")
_SDK_IN_WHEEL = Path(__file__).with_name("sdk")
_SDK_IN_CHECKOUT = Path(__file__).parent.parent / "clients" / "js" / "src"

# The system's own table is not to be trusted: on Windows it may call a script text/plain.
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
    # Browsers ask each time, so that no page mixes the modules of two releases.
    "Cache-Control": "no-cache",
}


def add_assets(app: web.Application) -> None:
    """The files are read once, here, so no request ever names a path on disk."""
    sdk = _SDK_IN_WHEEL if _SDK_IN_WHEEL.is_dir() else _SDK_IN_CHECKOUT
    for prefix, folder in {"/play": _GAME, "/sdk": sdk}.items():
        files = {
            path.relative_to(folder).as_posix(): _serving(path)
            for path in folder.rglob("*")
            if path.suffix in _TYPES
        }
        app.router.add_get(prefix + "/{name:.*}", _choosing(files))
    app.router.add_get("/play", _serving(_GAME / "index.html"))
    app.router.add_get("/", _to_the_game)


def _serving(path: Path) -> Handler:
    body = path.read_bytes()
    tag = sha256(body).hexdigest()[:16]
    headers = _HEADERS | {"ETag": f'"{tag}"'}

    async def serve(request: web.Request) -> web.Response:
        if any(known.value == tag for known in request.if_none_match or ()):
            return web.Response(status=304, headers=headers)
        return web.Response(
            body=body, content_type=_TYPES[path.suffix], charset="utf-8", headers=headers
        )

    return serve


def _choosing(files: dict[str, Handler]) -> Handler:
    async def choose(request: web.Request) -> web.StreamResponse:
        serve = files.get(request.match_info["name"] or "index.html")
        if serve is None:
            raise web.HTTPNotFound
        return await serve(request)

    return choose


async def _to_the_game(request: web.Request) -> web.Response:
    raise web.HTTPFound("/play")
