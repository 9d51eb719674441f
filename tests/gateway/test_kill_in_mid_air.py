"""One real `kill -9`, while a ball flies, a snipe is half aimed and a run waits at an offer."""

from ops.content.export import export
from ops.serving.server_process import ServerProcess
from tests.support.short_content import HORDES, set_columns, set_keys
from tests.support.wire import ADMIN_TOKEN, Site


def write_content(folder):
    """The boss throws as soon as it can, and the ball is slow. A run's first kill is a level."""
    list(export(folder))
    file = folder / "boss.toml"
    text = file.read_text(encoding="utf-8-sig").replace("travel_ms = 450", "travel_ms = 2500")
    file.write_text(text.replace("{ mid = 60,", "{ mid = 1000000,"), encoding="utf-8")
    set_keys(file, waking_ms=0, expected_pct=85, gauge=100_000)
    (folder / "hordes.csv").write_text(HORDES)
    set_columns(folder / "spirits.csv", hp=10, xp=200)
    set_keys(folder / "survivor.toml", spawn_distance=150)
    return folder


async def test_a_ball_a_snipe_and_an_offer_all_outlast_kill_9(db, http, tmp_path):
    options = "--rate-limit=0", f"--content={write_content(tmp_path / 'content')}"
    async with ServerProcess(db, *options, env={"SAGWAN_ADMIN_TOKEN": ADMIN_TOKEN}) as server:
        site = Site(http, server.url)
        run, runner = await site.party(1, "survivor")
        await runner.ok("start_match", roomId=run["id"])
        sniper = await site.player("archer", xp=5250)
        await sniper.ok("advancement_request", heroId=sniper.hero_id, advancedClass="sniper")
        lair = await sniper.ok("create_room", heroId=sniper.hero_id, mode="boss")
        match_id = (await sniper.ok("start_match", roomId=lair["id"]))["matchId"]
        offer, ball = await runner.event("CardsOffered"), await sniper.event("BallThrown")
        await sniper.ok("use_skill", slot="e", x=800, y=360)
        snipe = await sniper.event("SkillUsed")

        await server.kill()
        await server.start()

        runner = await site.connect(runner)
        sync = await runner.message("game_state_sync")
        assert sync["match"]["progress"]["offer"]["cards"] == offer["cards"]
        await runner.ok("pick_card", card=offer["cards"][0])

        sniper = await site.connect(sniper)
        assert (await sniper.message("game_state_sync"))["room"]["t"] < ball["until"]
        assert await sniper.refused("use_skill", slot="e", x=800, y=360) == "ON_COOLDOWN"
        hit = await sniper.event("Damaged", cause="snipe")

        def times(stream, **fields):
            events = ((c["t"], e) for c in sniper.commits(stream) for e in c["events"])
            return [t for t, event in events if fields.items() <= event.items()]

        assert hit["amount"] == 640
        assert times(f"boss-{match_id}", cause="snipe") == [snipe["since"] + 3100]
        assert times(f"room-{lair['id']}", type="BlowLanded")[0] == ball["until"]
