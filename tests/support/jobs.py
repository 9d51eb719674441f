"""Jobs, through the staff API."""

import secrets

from tests.support.staff import staff_get
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN


async def post(site, path, token=ADMIN_TOKEN, **body):
    """The reply, or the error."""
    return (await site.call(f"/v1/staff/{path}", body, token))[1]


async def start(site, ids, kind, id=None, ticket=None, **fields):
    grounds = {"id": id or secrets.token_hex(), "reason": "the bad night", "ticket": ticket}
    return await post(site, "jobs", ids=ids, correction={"kind": kind} | fields, **grounds)


async def reaches(site, job, state="done"):
    async def is_there():
        now = await staff_get(site, f"jobs/{job['id']}")
        return now["state"] == state and now

    assert "id" in job, job
    return await until(is_there, every_s=0.02)


async def outcomes(site, job):
    """Of each id once the job is done: the code of its refusal, or else its outcome."""
    await reaches(site, job)
    found = (await staff_get(site, f"jobs/{job['id']}/results"))["results"]
    return [result["code"] or result["outcome"] for result in found]


def heroes_file(folder, count):
    """For `sagwan import`. Gives the ids too."""
    ids, file = [f"h{number}" for number in range(count)], folder / "heroes.csv"
    file.write_text("id,class,level\n" + "".join(f"{id},warrior,1\n" for id in ids))
    return file, ids
