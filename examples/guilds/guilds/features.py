"""A guild has a stream, and so has each player's membership.

A join binds the membership first, and then asks the guild by letter. A departure leaves the guild
first, and then frees the membership by letter. So whatever races or is killed, a guild never lists
a player who could join another, and the two sides agree once the letters have arrived.
"""

from sagwan import (
    Command,
    Context,
    Correction,
    Decision,
    Event,
    Feature,
    Id,
    Letter,
    Name,
    Personal,
    Projection,
    Rows,
    Stamp,
    TableRow,
    Time,
    Value,
    on,
    refusal,
)

MAX_MEMBERS = 30

ALREADY_IN_GUILD = refusal(
    "ALREADY_IN_GUILD", "You are in a guild already.", "이미 길드에 가입되어 있습니다."
)
GUILD_FULL = refusal("GUILD_FULL", "The guild is full.", "길드 정원이 가득 찼습니다.")
NOT_A_MEMBER = refusal(
    "NOT_A_MEMBER", "Not a member of this guild.", "이 길드의 길드원이 아닙니다."
)


class Guild(Value):
    name: Personal = ""
    members: tuple[str, ...] = ()


class Membership(Value):
    guild_id: str | None = None


guild = Feature("guild", state=Guild)
membership = Feature("membership", state=Membership, owner="player")


# What clients and support send.


class CreateGuild(Command):
    name: Name


class JoinGuild(Command):
    guild_id: Id


class LeaveGuild(Command):
    guild_id: Id


class GetGuild(Command):
    guild_id: Id


class RemoveMember(Correction):
    player_id: Id


# What the two sides send each other.


class Found(Letter):
    player_id: str
    name: Personal


class Admit(Letter):
    player_id: str


class Release(Letter):
    pass


# The player's side.


class GuildChosen(Event):
    guild_id: str


class GuildGivenUp(Event):
    guild_id: str | None


@membership.event(
    GuildChosen, "Asked to join guild {guild_id}", "{guild_id} 길드에 가입을 신청했습니다"
)
def chosen(state: Membership, event: GuildChosen) -> Membership:
    return Membership(event.guild_id)


@membership.event(GuildGivenUp, "Is not in guild {guild_id}", "{guild_id} 길드 소속이 아닙니다")
def given_up(state: Membership, event: GuildGivenUp) -> Membership:
    return Membership()


@membership.command(CreateGuild, waits=True)
def create(state: Membership, command: CreateGuild, context: Context) -> Decision:
    return _choose(state, context.new_id(), Found(context.player_id, command.name))


@membership.command(JoinGuild, waits=True)
def join(state: Membership, command: JoinGuild, context: Context) -> Decision:
    return _choose(state, command.guild_id, Admit(context.player_id))


def _choose(state: Membership, guild_id: str, letter: Letter) -> Decision:
    if state.guild_id is not None:
        return ALREADY_IN_GUILD
    return [GuildChosen(guild_id), guild.send(guild_id, letter)]


@membership.letter(Release)
@membership.bounce(Admit, Found)
def give_up(state: Membership, letter: Letter, context: Context) -> Decision:
    return [GuildGivenUp(state.guild_id)]


# The guild's side.


class GuildFounded(Event):
    name: Personal


class MemberJoined(Event):
    player_id: str


class MemberLeft(Event):
    player_id: str


@guild.event(GuildFounded, "Founded the guild {name}", "{name} 길드를 만들었습니다")
def founded(state: Guild, event: GuildFounded) -> Guild:
    return Guild(event.name)


@guild.event(MemberJoined, "{player_id} joined the guild", "{player_id} 님이 길드에 가입했습니다")
def joined(state: Guild, event: MemberJoined) -> Guild:
    return Guild(state.name, (*state.members, event.player_id))


@guild.event(MemberLeft, "{player_id} left the guild", "{player_id} 님이 길드를 떠났습니다")
def left(state: Guild, event: MemberLeft) -> Guild:
    return Guild(state.name, tuple(one for one in state.members if one != event.player_id))


@guild.letter(Found, creates=True)
def found(state: Guild, letter: Found, context: Context) -> Decision:
    return [GuildFounded(letter.name), MemberJoined(letter.player_id)]


@guild.letter(Admit)
def admit(state: Guild, letter: Admit, context: Context) -> Decision:
    return GUILD_FULL if len(state.members) >= MAX_MEMBERS else [MemberJoined(letter.player_id)]


@guild.command(LeaveGuild, waits=True)
def leave(state: Guild, command: LeaveGuild, context: Context) -> Decision:
    return remove(state, RemoveMember(context.player_id), context)


@guild.correction(RemoveMember)
def remove(state: Guild, correction: RemoveMember, context: Context) -> Decision:
    if correction.player_id not in state.members:
        return NOT_A_MEMBER
    return [MemberLeft(correction.player_id), membership.send(correction.player_id, Release())]


guild.followers(lambda state: state.members)
guild.ended(lambda state: not state.members)
guild.query(GetGuild, who="anyone")


class GuildView(Value):
    id: str
    name: Personal | None
    members: tuple[str, ...]


@guild.view(GuildView)
def view(state: Guild, context: Context) -> GuildView:
    return GuildView(context.id, state.name, state.members)


# What analysts read.


class GuildMember(TableRow):
    """Each stay of a player in a guild."""

    table = "guild_members"
    key = ("guild_id", "version")

    guild_id: str
    version: int
    player_id: str
    joined_at: Time
    left_at: Time | None = None


@guild.projection(GuildMember)
class Members(Projection):
    edition = 1

    rows: dict[str, GuildMember] = {}

    @on(MemberJoined)
    def joined(self, event: MemberJoined, stamp: Stamp) -> Rows:
        self.rows[event.player_id] = GuildMember(stamp.id, stamp.version, event.player_id, stamp.at)
        yield self.rows[event.player_id]

    @on(MemberLeft)
    def left(self, event: MemberLeft, stamp: Stamp) -> Rows:
        row = self.rows.pop(event.player_id)
        row.left_at = stamp.at
        yield row
