"""The routes that load balancers and Prometheus read."""

from typing import Literal

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from actors.runtime.messages import UNAVAILABLE
from events.base import Value
from gateway.endpoints import Endpoints
from gateway.http import Refused
from ops.serving.node import Node

endpoints = Endpoints()


class Health(Value, frozen=True):
    status: Literal["alive", "ready"]


def add_health_routes(app: web.Application, node: Node) -> None:
    endpoints.add_to(app, node)


@endpoints.route("GET", "/healthz", reply=Health, errors=())
async def _alive(_node: Node, _request: web.Request) -> Health:
    """Tell that the process answers."""
    return Health("alive")


@endpoints.route("GET", "/readyz", reply=Health, errors=(503,))
async def _ready(node: Node, _request: web.Request) -> Health:
    """Tell whether this node can take players."""
    if not (node.upkeep.store_is_up and node.directory.is_ready):
        raise Refused(UNAVAILABLE)
    return Health("ready")


@endpoints.route("GET", "/metrics", media=("text/plain",), errors=())
async def _metrics(_node: Node, _request: web.Request) -> web.Response:
    """Give the metrics, as Prometheus reads them."""
    return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})
