"""Another system, which checks each message as its author would."""

import inspect
from contextlib import asynccontextmanager

from aiohttp import web
from standardwebhooks import Webhook

from actors.runtime.world import Timings
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN

BRISK = Timings(sweep_s=0.02, project_s=0.02)


class Receiver:
    def __init__(self):
        self.url, self.secrets, self.requests = "", {}, []
        self.answer = lambda name, message: 204
        """Gives a status or a response, and may be a coroutine function."""

    async def handle(self, request):
        name = request.match_info["name"]
        await until(lambda: name in self.secrets)
        message = Webhook(self.secrets[name]).verify(await request.read(), dict(request.headers))
        message |= {"id": request.headers["webhook-id"], "name": name, "status": None}
        self.requests.append(message)
        answer = self.answer(name, message)
        answer = await answer if inspect.isawaitable(answer) else answer
        response = web.Response(status=answer) if isinstance(answer, int) else answer
        message["status"] = response.status
        return response

    async def subscribe(self, site, name, *types, **fields):
        body = {"name": name, "url": f"{self.url}/{name}?key=in-the-address", "types": types}
        status, added = await site.call("/v1/staff/webhooks", body | fields, ADMIN_TOKEN)
        assert status == 200, added
        self.secrets[name] = added["secret"]
        return added

    def taken(self, name="bot"):
        return [one for one in self.requests if one["name"] == name and one["status"] == 204]

    def amounts(self, name="bot", hero_id=None):
        about = (one["data"] for one in self.taken(name))
        return [one["event"]["amount"] for one in about if one["stream"].endswith(hero_id or "")]


@asynccontextmanager
async def receiving():
    receiver, app = Receiver(), web.Application()
    app.router.add_route("*", "/{name}", receiver.handle)
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        receiver.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        yield receiver
    finally:
        await runner.cleanup()


async def listed(site):
    status, reply = await site.call("/v1/staff/webhooks", token=ADMIN_TOKEN)
    assert status == 200, reply
    return {webhook["name"]: webhook for webhook in reply["webhooks"]}


async def once(site, name, condition):
    """The webhook as it is listed, once it meets the condition."""

    async def fitting():
        return condition(webhook := (await listed(site))[name]) and webhook

    return await until(fitting, every_s=0.05)


async def act(site, name, verb, **body):
    return (await site.call(f"/v1/staff/webhooks/{name}/{verb}", body, ADMIN_TOKEN))[1]
