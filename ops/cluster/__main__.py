"""`make cluster`: PostgreSQL, NATS and three nodes on loopback, until Ctrl+C."""

import asyncio
import os
import secrets
import signal
import sys
from contextlib import AsyncExitStack

from ops.cluster.programs import Nats, Postgres
from ops.command_line.terminal import Failure, complain, out
from ops.serving.server_process import ServerProcess

NODES = 3


async def main() -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    # The nodes ignore SIGHUP, so they would outlive a terminal that is closed.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        loop.add_signal_handler(number, stop.set)
    token = os.environ.get("SAGWAN_ADMIN_TOKEN") or secrets.token_urlsafe(24)
    first_port = int(os.environ.get("SAGWAN_PORT", "8700"))
    postgres, nats = Postgres(), Nats()
    async with AsyncExitStack() as stack:
        db = stack.enter_context(postgres).new_database()
        stack.enter_context(nats)
        for port in range(first_port, first_port + NODES):
            node = ServerProcess(
                db, "--nats", nats.url, port=first_port and port, env={"SAGWAN_ADMIN_TOKEN": token}
            )
            await stack.enter_async_context(node)
            out.print(f"Node     {node.url}/play  (process {node.process.pid})")
        out.print(f"Console  {node.url}/console/nodes, with the token {token}", soft_wrap=True)
        out.print("\nKill a node, and watch the others take over. To look, and to add one:")
        out.print(f"  sagwan status --db {db}", soft_wrap=True)
        out.print(f"  sagwan serve --port 0 --db {db} --nats {nats.url}", soft_wrap=True)
        out.print("Ctrl+C stops everything, and deletes the store.")
        await stop.wait()


try:
    asyncio.run(main())
except Failure as error:
    complain(str(error))
    sys.exit(1)
