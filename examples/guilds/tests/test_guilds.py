import pytest

from guilds import app
from guilds.features import (
    ALREADY_IN_GUILD,
    GUILD_FULL,
    MAX_MEMBERS,
    Admit,
    CreateGuild,
    GetGuild,
    GuildChosen,
    GuildFounded,
    GuildGivenUp,
    JoinGuild,
    LeaveGuild,
    MemberJoined,
    MemberLeft,
    Release,
    RemoveMember,
    guild,
    membership,
)
from sagwan.testing import Game, Refused, given, simulate

STEPS_IN_A_COMMAND = 60


@pytest.fixture
def game():
    with Game(app) as game:
        yield game


def found(player, name="Tigers"):
    return player.send(CreateGuild(name))["guild"]["id"]


def both_sides_agree(history):
    """Which also means that nobody is in two guilds, or twice in one."""
    listed = [(one, id) for id, state in history.states(guild).items() for one in state.members]
    bound = [(id, one.guild_id) for id, one in history.states(membership).items() if one.guild_id]
    assert sorted(listed) == sorted(bound)


def test_a_join_binds_the_player_first_and_a_bounce_frees_them():
    asking = guild.send("tigers", Admit("mina"))
    mina = given(app, membership, id="mina")
    mina.when(JoinGuild("tigers")).then(GuildChosen("tigers"), asking)
    mina.when(JoinGuild("bears")).then_refused(ALREADY_IN_GUILD)
    mina.when_bounced(asking, GUILD_FULL).then(GuildGivenUp("tigers"))
    assert mina.state.guild_id is None


def test_only_a_member_can_leave_and_the_last_ends_the_guild():
    tigers = given(app, guild, GuildFounded("Tigers"), MemberJoined("mina"), id="tigers")
    tigers.when(LeaveGuild("tigers"), player="joon").then_refused("FORBIDDEN")
    tigers.when(LeaveGuild("tigers"), player="mina")
    tigers.then(MemberLeft("mina"), membership.send("mina", Release()))
    tigers.when(Admit("joon")).then_refused("NOT_FOUND")


def test_members_follow_the_guild_until_they_leave(game):
    mina, joon = game.player("Mina"), game.player("Joon")
    id = found(mina)
    both = {"id": id, "name": "Tigers", "members": [mina.id, joon.id]}

    assert joon.send(JoinGuild(id))["guild"] == both
    assert mina.views[guild.stream(id)] == joon.views[guild.stream(id)] == both
    assert {"type": "MemberJoined", "playerId": joon.id} in mina.events()

    assert joon.send(LeaveGuild(id))["guild"]["members"] == [mina.id]
    assert guild.stream(id) not in joon.views


def test_a_player_whose_joins_race_is_in_one_guild(game):
    ids = [found(game.player(name), name) for name in ("Tigers", "Bears", "Cranes")]
    mina = game.player("Mina")

    replies = game.race(*((mina, JoinGuild(id)) for id in ids))

    assert [one.code for one in replies if isinstance(one, Refused)] == ["ALREADY_IN_GUILD"] * 2
    both_sides_agree(game.history)


def test_a_full_guild_bounces_all_but_one_of_those_who_race_for_its_last_place(game):
    id = found(game.player("Mina"))
    players = [game.player(f"Player {number}") for number in range(MAX_MEMBERS + 1)]
    game.race(*((player, JoinGuild(id)) for player in players[:-3]))

    replies = game.race(*((player, JoinGuild(id)) for player in players[-3:]))

    assert [one.code for one in replies if isinstance(one, Refused)] == ["GUILD_FULL"] * 2
    assert len(game.history.states(guild)[id].members) == MAX_MEMBERS
    both_sides_agree(game.history)


def test_a_join_and_a_departure_are_finished_after_a_kill_at_any_step(game):
    mina, joon = game.player("Mina"), game.player("Joon")
    id = found(mina)
    for steps in range(STEPS_IN_A_COMMAND):
        for command, members in (JoinGuild(id), [mina.id, joon.id]), (LeaveGuild(id), [mina.id]):
            game.kill_after(steps)
            assert joon.send(command)["guild"]["members"] == members
            both_sides_agree(game.history)
    assert game.restarts == 2 * STEPS_IN_A_COMMAND


@pytest.mark.parametrize("nodes", [1, 3])
def test_both_sides_agree_whatever_fails(nodes):
    async def play(bot):
        known = bot.notes.setdefault("guilds", ["none such"])
        id, luck = bot.rng.choice(known[-3:]), bot.rng.random()
        if luck < 0.15:
            known.append((await bot.send(CreateGuild("Tigers")))["guild"]["id"])
        elif luck < 0.6:
            await bot.send(JoinGuild(id))
        elif luck < 0.9:
            await bot.send(
                LeaveGuild(bot.views.get(membership.stream(bot.id), {}).get("guildId") or id)
            )
        else:
            await bot.staff.correct(guild, id, RemoveMember(bot.id))

    def the_table_lists_the_members(history):
        rows = history.sql("SELECT player_id FROM guild_members WHERE left_at IS NULL")
        members = [one for state in history.states(guild).values() for one in state.members]
        assert sorted(row["player_id"] for row in rows) == sorted(members)

    seen = simulate(
        app, play, [both_sides_agree, the_table_lists_the_members], seeds=4, nodes=nodes
    )

    assert all(seen[what] for what in ("kill", "MemberJoined", "MemberLeft", "LetterBounced"))


def test_support_removes_a_member_and_analysts_see_the_stay(game):
    mina, joon = game.player("Mina"), game.player("Joon")
    id = found(mina)
    joon.send(JoinGuild(id))

    game.correct(guild, id, RemoveMember(joon.id))

    assert joon.views == {membership.stream(joon.id): {"guildId": None}}
    stays = game.sql("SELECT * FROM guild_members WHERE guild_id = :id ORDER BY version", id=id)
    assert [(stay["player_id"], stay["left_at"] is None) for stay in stays] == [
        (mina.id, True),
        (joon.id, False),
    ]


def test_erasing_the_founder_removes_the_name(game):
    mina, joon = game.player("Mina"), game.player("Joon")
    id = found(mina, "Mina Kim and friends")
    joon.send(JoinGuild(id))

    game.erase(mina)

    assert joon.send(GetGuild(id))["guild"]["name"] is None
    assert "Mina Kim" not in repr(game.history.commits)
