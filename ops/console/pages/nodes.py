"""The nodes of a cluster, their partitions and their load."""

from ops.console.visit import Visit
from ops.staff.routing import Routes, Tab
from persistence.nodes.status import status

routes = Routes()


@routes.get("/console/nodes", role="admin", tab=Tab(70, "Nodes", "노드"))
async def show(visit: Visit) -> object:
    found = await visit.database.read(status)
    return visit.render("nodes.html", cluster=found, partitions=found.partitions)
