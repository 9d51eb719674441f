"""Schemathesis against a real server. SAGWAN_API_EXAMPLES and SAGWAN_API_SEED vary the run."""

import asyncio
import base64
import os
import re

import requests
import schemathesis
from aiohttp import web
from aiohttp.test_utils import TestServer
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

import guilds
from ops.content.export import export
from ops.content.uploads import files_in
from tests.support.matches import WON_AT_ONCE
from tests.support.waiting import PATIENCE_S, until
from tests.support.wire import ADMIN_TOKEN

EXAMPLES = int(os.environ.get("SAGWAN_API_EXAMPLES", "3"))
SEED = int(os.environ.get("SAGWAN_API_SEED", "1"))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
ENDS_SOMETHING = re.compile(r"/(erase|revoke|remove|logout)$|^DELETE")
NEEDS_MORE = {
    "GET /v1/ws": "an upgrade",
    "POST /v1/auth/oidc": "a provider",
    "POST /v1/staff/letters": "a parked letter",
    "POST /v1/staff/repairs": "a backup",
    "POST /v1/staff/webhooks/{name}/skip": "a message that fails",
    "DELETE /v1/account/links/{id}": "a second link",
}
"""The routes that refuse their sample here. Every other's reply is checked too."""


async def test_every_route_answers_as_the_document_says(serve, postgres, tmp_path):
    """On PostgreSQL, which refuses more texts and numbers than SQLite."""

    async def accept(_request):
        return web.Response()

    receiver = web.Application()
    receiver.router.add_post("/", accept)
    async with TestServer(receiver) as listening:
        site = await serve(db=postgres.new_database(), app=guilds.app, content=WON_AT_ONCE)
        (exports := tmp_path / "exports").mkdir()
        # No generated value may name a place on this machine or beyond it, or hold up the test.
        pinned = {
            "/v1/staff/archive": {"to": str(tmp_path / "archives")},
            "/v1/staff/export": {"directory": str(exports)},
            "/v1/staff/repairs": {"backup": str(tmp_path / "backup.db")},
            "/v1/staff/webhooks": {"url": str(listening.make_url("/"))},
            "/v1/staff/events": {"wait": 0},
        }
        samples = await samples_on(site, tmp_path / "content")
        _, document = await site.call("/v1/staff/openapi.json", token=ADMIN_TOKEN)
        with requests.Session() as session:
            session.trust_env = False
            caller = Caller(site.url, session, pinned, samples)
            refused = await asyncio.to_thread(caller.try_all, document)
    assert refused.keys() == NEEDS_MORE.keys(), refused


async def samples_on(site, folder):
    """Plays a little. Returns values that routes accept, by a part of their paths."""
    room, mina = await site.party(1, base_class="archer")
    match_id = (await mina.ok("start_match", roomId=room["id"]))["matchId"]
    await mina.ok("create_guild", name="Owls")

    async def is_on_a_board():
        return (await site.call(f"/v1/matches/{match_id}/catalog", token=mina.token))[0] == 200

    await until(is_on_a_board)
    _, code = await site.call("/v1/auth/recovery-codes", {}, mina.token)
    grant, why = {"kind": "grant_xp", "xp": 5}, {"reason": "a test", "ticket": "T-1"}
    job = {"ids": [mina.hero_id, "nobody"], "correction": grant, **why}
    _, started = await site.call("/v1/staff/jobs", job | {"id": "first"}, ADMIN_TOKEN)
    list(export(folder, guilds.app))
    files = {name: base64.b64encode(data).decode() for name, data in files_in(folder).items()}
    saved = {"id": "old", "name": "Old", "class": "mage", "level": 20}
    return {
        "parts": {
            "/heroes/": mina.hero_id,
            "/players/": mina.id,
            "/matches/": match_id,
            "/streams/": f"hero-{mina.hero_id}",
            "/jobs/": started["id"],
            "/accounts/": "kim",
            "/webhooks/": "bot",
        },
        "fields": {
            "/auth/": {"deviceId": "d" * 16, "externalId": "mina"},
            "/auth/recover$": code | {"deviceId": "e" * 16},
            "/account/links": {"deviceId": "f" * 16},
            "/accounts": {"name": "kim", "roles": ["support"]},
            "/archive": {"olderThanMs": 0},
            "/content/publish": {"name": "winter", "files": files},
            "/heroes": grant | why | {"q": "Mina", "from": "2100-01-01"},
            "/imports": {"heroes": [saved, saved | {"id": "bad", "level": 0}]},
            "/jobs": job,
            "/players/": {"kind": "grant_gold", "gold": 5, **why},
            "/query": {"sql": "SELECT * FROM heroes"},
            "/streams/": grant | why,
            "/webhooks": {"name": "bot", "types": ["XpGained"], "url": ""},
        },
    }


class Caller:
    def __init__(self, url, session, pinned, samples):
        self._url, self._session, self._pinned, self._samples = url, session, pinned, samples

    def try_all(self, document):
        """Returns the replies of those that refused their sample."""
        listed = [one.ok() for one in schemathesis.openapi.from_dict(document).get_all_operations()]
        ending = [one for one in listed if ENDS_SOMETHING.search(one.label)]
        replies = {}
        for operations in ([one for one in listed if one not in ending], ending):
            replies |= {one.label: self._send(self._sample(one)) for one in operations}
            for operation in operations:
                self._generate(operation)
        return {label: one.text for label, one in replies.items() if one.status_code != 200}

    def _parts(self, operation):
        known = (value for part, value in self._samples["parts"].items() if part in operation.path)
        return dict.fromkeys(re.findall(r"\{(\w+)\}", operation.path), next(known, "nobody"))

    def _fields(self, operation):
        fields = {"id": operation.label[-64:]}
        for pattern, values in self._samples["fields"].items():
            fields |= values if re.search(pattern, operation.path) else {}
        return fields

    def _sample(self, operation):
        fields = self._fields(operation)
        query = {one.name: fields[one.name] for one in operation.query if one.is_required}
        body = {"body": fields, "media_type": "application/json"} if operation.body else {}
        return operation.Case(path_parameters=self._parts(operation), query=query, **body)

    def _generate(self, operation):
        """Values that fit and values that do not, also about things that exist."""
        modes = [operation.as_strategy(mode) for mode in GenerationMode]

        @seed(SEED)
        @settings(
            max_examples=EXAMPLES,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.one_of(modes), st.integers(0, 3))
        def run(case, known):
            if known < 3:
                case.path_parameters = self._parts(operation)
            if known == 2 and isinstance(case.body, dict):
                case.body = self._fields(operation) | dict(list(case.body.items())[-1:])
            self._send(case)

        run()

    def _log_in(self):
        """Anew each time, since a request may log out."""
        reply = self._session.post(f"{self._url}/v1/auth/guest", json={"deviceId": "d" * 16})
        return reply.json()["token"]

    def _send(self, case):
        for values in (case.body, case.query):
            if isinstance(values, dict):
                values.update(self._pinned.get(case.operation.path, {}))
        is_players = {"playerToken": []} in case.operation.definition.raw["security"]
        token = self._log_in() if is_players else ADMIN_TOKEN
        headers = {"Authorization": f"Bearer {token}"}
        return case.call_and_validate(self._url, self._session, headers, CHECKS, timeout=PATIENCE_S)
