"""The limit on rooms in a cluster, on real PostgreSQL and NATS."""

from events.streams import room_stream
from persistence.nodes.status import status
from persistence.rooms import lobby
from tests.support.waiting import until


async def test_the_owner_of_a_room_counts_it_whichever_node_the_player_is_on(serve, postgres, nats):
    store = postgres.new_database()
    entry = await serve(db=store, nats=nats.url)
    small = await serve(db=store, nats=nats.url, max_rooms=2)
    database = entry.server.node.world.database

    async def is_even():
        return [len(node.partitions) for node in (await database.read(status)).nodes] == [32, 32]

    await until(is_even)
    codes = []
    while codes.count("SERVER_FULL") < 3 or codes.count(None) < 5:
        player = await entry.player()
        reply = await player.ask("create_room", heroId=player.hero_id, mode="arena")
        codes.append(reply.get("code"))
        assert len(codes) < 60, codes

    rooms = map(room_stream, await database.read(lobby.all_rooms))
    assert sum(map(small.server.node.directory.owns, rooms)) == 2
