"""The routes that load balancers and Prometheus read."""

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from actors.runtime.messages import UNAVAILABLE
from gateway.http import Refused, json_reply
from ops.serving.node import Node


def add_health_routes(app: web.Application, node: Node) -> None:
    async def alive(_request: web.Request) -> web.Response:
        return json_reply({"status": "alive"})

    async def ready(_request: web.Request) -> web.Response:
        if not (node.upkeep.store_is_up and node.directory.is_ready):
            raise Refused(UNAVAILABLE)
        return json_reply({"status": "ready"})

    async def metrics(_request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app.router.add_get("/healthz", alive)
    app.router.add_get("/readyz", ready)
    app.router.add_get("/metrics", metrics)
