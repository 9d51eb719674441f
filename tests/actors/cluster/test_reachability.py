"""Brokers that are frozen or have lost their route, while every connection looks well."""

import signal
from contextlib import contextmanager
from itertools import product

import pytest
from structlog.testing import capture_logs

from actors.cluster.nats_bus import connected_to
from actors.cluster.reachability import MISSES, Reachability
from actors.runtime.world import Timings
from ops.cluster.programs import Nats, free_port
from tests.actors.cluster.nodes import far_player, readiness, two_nodes, until_spread
from tests.support.programs import installed
from tests.support.proxy import Proxy
from tests.support.waiting import until

TIMINGS = Timings(lease_s=3)


@contextmanager
def frozen(broker):
    broker.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        broker.process.send_signal(signal.SIGCONT)


def routed(port, *options):
    cluster = ("--cluster", f"nats://127.0.0.1:{port}", "--cluster_name", "test", "--no_advertise")
    return installed(lambda: Nats(*cluster, *options))


async def becomes(sites, *statuses):
    async def is_so():
        return await readiness(sites) == list(statuses)

    await until(is_so, every_s=0.1)


def said(logs, words):
    return [line for line in logs if words in line["event"]]


async def test_when_two_brokers_lose_their_route_the_larger_side_serves_until_it_is_back(
    serve, store
):
    port = free_port()
    async with Proxy(f"nats://127.0.0.1:{port}") as route:
        by_proxy = route.url.replace("http", "nats")
        with routed(port) as east, routed(free_port(), "--routes", by_proxy) as west:
            await until(lambda: route.accepted)
            sites = [await serve(db=store, nats=b.url, timings=TIMINGS) for b in (east, east, west)]
            await until_spread(sites, 21, 21, 22)
            mina = await far_player(sites[2])

            with capture_logs() as logs:
                route.refusing = True
                route.cut()
                await becomes(sites, 200, 200, 503)
                await until_spread(sites[:2], 32, 32)
                await mina.closed()
                assert mina.seen[-1]["code"] == "UNAVAILABLE"
                await (await sites[0].connect(mina)).ok("reset_sp", heroId=mina.hero_id)
            why = said(logs, "not ready: NATS does not reach other nodes")[-1]
            assert set(why["nodes"]) == {site.server.lease_keeper.node for site in sites[:2]}

            route.refusing = False
            await becomes(sites, 200, 200, 200)
            await until_spread(sites, 21, 21, 22)
            await (await sites[2].connect(mina)).ok("reset_sp", heroId=mina.hero_id)
            for site in sites:
                await site.stop()


async def test_a_frozen_broker_leaves_no_node_ready_though_they_have_filled_its_sockets(
    nats, store, serve
):
    sites = await two_nodes(serve, db=store, nats=nats.url, timings=TIMINGS)
    mina = await far_player(sites[0])

    with capture_logs() as logs, frozen(nats):
        for site, size in product(sites, [500_000] * 30 + [1] * 5000):
            site.server.lease_keeper._bus.publish("busy", bytes(size))
        await becomes(sites, 503, 503)
        await until(lambda: said(logs, "lost the connection to NATS"))

    await becomes(sites, 200, 200)
    await until_spread(sites, 32, 32)
    await (await sites[0].connect(mina)).ok("reset_sp", heroId=mina.hero_id)


async def test_a_busy_node_moves_from_a_frozen_broker_to_another_that_it_was_given(nats):
    def is_heard():
        speaker.publish("news", b"moved")
        return heard

    heard, other = [], Nats()
    async with connected_to(f"{nats.url},{other.url}") as speaker:
        with other, frozen(nats):
            for size in [500_000] * 30 + [1] * 5000:
                speaker.publish("busy", bytes(size))
            async with connected_to(other.url) as listener:
                listener.subscribe("news", heard.append)
                assert (await until(is_heard))[0] == b"moved"


async def test_what_the_broker_forbids_is_logged_once(tmp_path):
    config = tmp_path / "nats.conf"
    user = '{user: a, password: b, permissions: {publish: {deny: "secret"}}}'
    config.write_text(f"authorization: {{users: [{user}]}}")
    with installed(lambda: Nats("--config", str(config))) as broker, capture_logs() as logs:
        url, heard = broker.url.replace("//", "//a:b@"), []
        async with connected_to(url) as speaker, connected_to(url) as listener:
            speaker.subscribe("news", heard.append)
            for _ in range(3):
                speaker.publish("secret", b"")
            await until(lambda: said(logs, "NATS error"))
            await until(lambda: listener.publish("news", b"after the errors") or heard)
    (line,) = said(logs, "NATS error")
    assert 'permissions violation for publish to "secret"' in line["error"]


def members_over_time(nodes, reaches, *, paused="", released=""):
    """Who is in the cluster after each round of renewals and probes."""
    views = {node: Reachability(node) for node in nodes if node not in paused + released}
    terms, history = dict.fromkeys(nodes, 0), []
    for now in range(1, 20 * MISSES):
        for node in nodes:
            if node in views:
                answered = [n for n in terms if reaches(node, n) and n not in paused]
                views[node].update(dict(terms), answered)
            if node in views and views[node].must_stay_out:
                terms.pop(node, None)
            elif node not in paused:
                terms[node] = now
        history.append("".join(sorted(terms)))
    return history


def settled(history):
    assert all(history), "everyone gave up"
    assert history == sorted(history, key=len, reverse=True), "a node left and came back"
    assert len(set(history[6 * MISSES :])) == 1
    return history[-1]


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_of_any_split_one_whole_side_stays_and_it_is_the_majority_if_there_is_one(size):
    nodes = "abcde"[:size]
    for brokers in product(range(3), repeat=size):
        on = dict(zip(nodes, brokers, strict=True))
        sides = {"".join(n for n in nodes if on[n] == broker) for broker in brokers}

        stayed = settled(members_over_time(nodes, lambda a, b, on=on: on[a] == on[b]))

        assert stayed in sides
        assert all(side == stayed for side in sides if 2 * len(side) > size)


@pytest.mark.parametrize("apart", ["ab", "ac", "bc"])
def test_of_two_nodes_that_reach_only_a_third_one_gives_way(apart):
    stayed = settled(members_over_time("abc", lambda a, b: {a, b} != set(apart)))
    assert stayed == "abc".replace(apart[1], "")


def test_no_node_gives_way_to_those_that_are_paused_or_dead():
    assert set(members_over_time("abc", lambda *_: True, paused="ab")) == {"abc"}


def test_even_the_majority_gives_way_to_a_release_that_never_does():
    history = members_over_time("abc", lambda *pair: "c" not in pair, released="c")
    assert settled(history) == "c"
