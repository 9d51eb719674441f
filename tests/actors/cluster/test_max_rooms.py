"""The limit on rooms in a cluster, on real PostgreSQL and NATS."""

from events.streams import room_stream
from persistence.rooms import lobby
from tests.actors.cluster.nodes import until_spread


async def test_the_owner_of_a_room_counts_it_whichever_node_the_player_is_on(nats, store, serve):
    entry = await serve(db=store, nats=nats.url)
    small = await serve(db=store, nats=nats.url, max_rooms=2)
    database = entry.server.node.world.database
    await until_spread([entry, small], 32, 32)
    codes = []
    while codes.count("SERVER_FULL") < 3 or codes.count(None) < 5:
        player = await entry.player()
        reply = await player.ask("create_room", heroId=player.hero_id, mode="arena")
        codes.append(reply.get("code"))
        assert len(codes) < 60, codes

    rooms = map(room_stream, await database.read(lobby.all_rooms))
    assert sum(map(small.server.node.directory.owns, rooms)) == 2
