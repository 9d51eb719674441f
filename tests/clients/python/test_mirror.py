import pytest

from sagwan_client.messages import GameStateSync, Welcome
from sagwan_client.mirror import Mirror
from sagwan_client.views import Room


@pytest.mark.parametrize("status", ["playing", "ended"])
def test_a_room_is_not_resumed_until_its_state_has_come(status):
    room = Room(
        id="r",
        code="R",
        mode="arena",
        status=status,
        host_id="p",
        players=(),
        match_id="r-1",
        t=50,
        version=9,
    )
    mirror = Mirror({})

    mirror.learn(Welcome("p", (), room, {"room-r": 9}))
    assert mirror.resume() == {}
    mirror.learn(GameStateSync(room=room, match={}, heroes={}, versions={"room-r": 9}))
    assert mirror.resume() == {"room-r": 9}
