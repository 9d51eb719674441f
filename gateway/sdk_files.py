"""Hands the JavaScript SDK to browsers, at /sdk/."""

from pathlib import Path

from aiohttp import web

_IN_WHEEL = Path(__file__).with_name("sdk")
_IN_CHECKOUT = Path(__file__).parent.parent / "clients" / "js" / "src"


def add_sdk(app: web.Application) -> None:
    app.router.add_static("/sdk", _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT)
