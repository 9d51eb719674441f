"""The tables of the log and of what commits with it. `migrations` creates them."""

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    inspect,
    text,
)

metadata = MetaData()

commits = Table(
    "commits",
    metadata,
    # (txid, id) orders the whole log: see `persistence.streams.tail`.
    Column("id", BigInteger, nullable=False),
    Column("txid", BigInteger, nullable=False),
    Column("stream", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("t", Integer),
    Column("content", BigInteger, nullable=False),
    Column("caller", Text),
    Column("command_id", Text),
    Column("digest", LargeBinary),
    Column("hash", LargeBinary, nullable=False),
    # One of the two is set: JSON text, or the same JSON compressed for a stream of matches.
    Column("events", Text),
    Column("packed", LargeBinary),
    Index("commits_by_version", "stream", "version", unique=True),
    # The id leads, so that ids which begin with the time all land on the same few pages.
    Index(
        "commits_by_command_id",
        "command_id",
        "caller",
        unique=True,
        sqlite_where=text("command_id IS NOT NULL"),
        postgresql_where=text("command_id IS NOT NULL"),
    ),
)

# Ranges of a stream's commits that have left `commits`. Together they are its first versions.
archives = Table(
    "archives",
    metadata,
    Column("stream", Text, primary_key=True),
    Column("last_version", Integer, primary_key=True),
    Column("first_version", Integer, nullable=False),
    Column("commits", Integer, nullable=False),
    # Where it begins and ends in the whole log.
    Column("first_txid", BigInteger, nullable=False),
    Column("first_id", BigInteger, nullable=False),
    Column("last_txid", BigInteger, nullable=False),
    Column("last_id", BigInteger, nullable=False),
    # The bounds of its commits' times, and the time and the hash of the last commit.
    Column("earliest", BigInteger, nullable=False),
    Column("latest", BigInteger, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("hash", LargeBinary, nullable=False),
    # The blob's SHA-256 and length. It is either here, or in the folder or bucket `location`.
    Column("checksum", LargeBinary, nullable=False),
    Column("size", Integer, nullable=False),
    Column("location", Text),
    Column("blob", LargeBinary),
    Index("archives_by_version", "stream", "first_version", unique=True),
    # On SQLite these two leave out the txid, which orders nothing there.
    Index("archives_by_first", "first_txid", "first_id"),
    Index("archives_by_last", "last_txid", "last_id"),
    Index(
        "archives_inside",
        "last_id",
        sqlite_where=text("location IS NULL"),
        postgresql_where=text("location IS NULL"),
    ),
)

# Who asked for each archived commit. A trigger refuses these ids in `commits`. On PostgreSQL an
# index takes the place of the primary key: see `persistence.archive.commands.has_id`.
archived_commands = Table(
    "archived_commands",
    metadata,
    Column("command_id", Text, primary_key=True),
    Column("caller", Text, primary_key=True),
    Column("stream", Text, nullable=False),
    Column("version", Integer, nullable=False),
    # 1 if the commit has rows in `personal`. An erasure finds their author here.
    Column("has_text", SmallInteger),
    Index(
        "archived_commands_with_text",
        "stream",
        "version",
        sqlite_where=text("has_text = 1"),
        postgresql_where=text("has_text = 1"),
    ),
)

# Without each stream's last version and hash, a lost tail would go unseen.
heads = Table(
    "heads",
    metadata,
    Column("stream", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("hash", LargeBinary, nullable=False),
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("stream", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("checksum", LargeBinary, nullable=False),
)

# Snapshots that are kept. `earliest` and `latest` bound the times of the stream's commits so far.
keyframes = Table(
    "keyframes",
    metadata,
    Column("stream", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("earliest", BigInteger, nullable=False),
    Column("latest", BigInteger, nullable=False),
    Column("state", LargeBinary, nullable=False),
    Column("checksum", LargeBinary, nullable=False),
)

# The same bounds on a room's commits, at each one in which a character left the room.
stays = Table(
    "stays",
    metadata,
    Column("stream", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("hero_id", Text, primary_key=True),
    Column("earliest", BigInteger, nullable=False),
    Column("latest", BigInteger, nullable=False),
    Column("checksum", BigInteger, nullable=False),
    Index("stays_by_hero", "hero_id", "latest"),
)

# The features that have written to this store. A program that lacks one may not open it.
features = Table("features", metadata, Column("name", Text, primary_key=True))

# Each player who has been involved in a stream, and the commit that last changed their role in it.
stream_players = Table(
    "stream_players",
    metadata,
    Column("stream", Text, primary_key=True),
    Column("player_id", Text, primary_key=True),
    Column("owns", SmallInteger, nullable=False),
    Column("follows", SmallInteger, nullable=False),
    Column("version", Integer, nullable=False),
    Index("stream_players_by_player", "player_id"),
)

timers = Table(
    "timers",
    metadata,
    Column("stream", Text, primary_key=True),
    Column("due_at", BigInteger, nullable=False),
    Index("timers_by_due_at", "due_at"),
)

outbox = Table(
    "outbox",
    metadata,
    Column("receiver", Text, primary_key=True),
    Column("sender", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("at", BigInteger, nullable=False),
    Column("letter", Text, nullable=False),
)

# Letters that were taken out of the outbox undelivered, so that those behind them can go.
parked_letters = Table(
    "parked_letters",
    metadata,
    Column("receiver", Text, primary_key=True),
    Column("sender", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("at", BigInteger, nullable=False),
    Column("letter", Text, nullable=False),
    Column("problem", Text, nullable=False),
    # Set if the letter only waits until every node reads this format. It needs no admin.
    Column("needs", Text),
)

quarantine = Table(
    "quarantine",
    metadata,
    Column("stream", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("problem", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
)

contents = Table(
    "contents",
    metadata,
    Column("version", Text, primary_key=True),
    Column("content", Text, nullable=False),
    Column("checksum", LargeBinary, nullable=False),
)

# Open rooms only. A room keeps its own row up to date, in the transaction of its commit.
open_rooms = Table(
    "open_rooms",
    metadata,
    Column("room_id", Text, primary_key=True),
    Column("code", Text, nullable=False),
    Column("mode", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("free_seats", SmallInteger, nullable=False),
    Column("opened_at", BigInteger, nullable=False),
    Column("partition", SmallInteger, nullable=False),
    # A node of the first release leaves these null. The ratings are of the seats' characters.
    Column("private", SmallInteger),
    Column("connected", SmallInteger),
    Column("lowest", BigInteger),
    Column("highest", BigInteger),
    Column("waiting_since", BigInteger),
    Index("open_rooms_by_code", "code", unique=True),
)

seats = Table(
    "seats",
    metadata,
    Column("player_id", Text, primary_key=True),
    Column("room_id", Text, nullable=False),
    Column("hero_id", Text, nullable=False),
)

roster = Table(
    "roster",
    metadata,
    Column("hero_id", Text, primary_key=True),
    Column("player_id", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Index("roster_by_player", "player_id"),
)

players = Table(
    "players",
    metadata,
    Column("player_id", Text, primary_key=True),
    Column("created_at", BigInteger, nullable=False),
    # The identity that the player began with: see `rules.account.access.Identity`.
    Column("login_kind", Text),
    Column("login", Text),
    Index("players_by_login", "login_kind", "login", unique=True),
)

links = Table(
    "links",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("login", Text, primary_key=True),
    Column("player_id", Text, nullable=False),
    Column("link_id", Text, nullable=False),
    Column("linked_at", BigInteger, nullable=False),
    Index("links_by_player", "player_id"),
)

recovery_codes = Table(
    "recovery_codes",
    metadata,
    Column("code_hash", Text, primary_key=True),
    Column("player_id", Text, nullable=False),
    Column("made_at", BigInteger, nullable=False),
    Column("link_id", Text),
    Column("used", SmallInteger, nullable=False),
    Column("expires_at", BigInteger),
    Index("recovery_codes_by_player", "player_id"),
)

revocations = Table(
    "revocations",
    metadata,
    Column("player_id", Text, primary_key=True),
    Column("generation", Integer, nullable=False),
    Column("logged_out_below", Integer, nullable=False),
    Column("tokens", Text, nullable=False),
)

# Names, notes and other text that people wrote. Unlike the log, it can be erased.
personal = Table(
    "personal",
    metadata,
    Column("stream", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("field", Text, primary_key=True),
    Column("text", Text, nullable=False),
    # A name in the form that searches compare; null for other text.
    Column("search_key", Text),
    Index("personal_by_search_key", "search_key"),
)

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

staff = Table(
    "staff",
    metadata,
    Column("name", Text, primary_key=True),
    Column("roles", Text, nullable=False),
    # Revoking clears both hashes. The row stays, so that a name in the log means one person.
    Column("password_hash", Text),
    Column("token_hash", Text),
    Column("created_at", BigInteger, nullable=False),
    Column("revoked_at", BigInteger),
    Index("staff_by_token", "token_hash", unique=True),
)

staff_sessions = Table(
    "staff_sessions",
    metadata,
    Column("session_hash", Text, primary_key=True),
    Column("name", Text, nullable=False),
    # The hash of the password or token that opened it. The session ends when that changes.
    Column("credential", Text, nullable=False),
    Column("expires_at", BigInteger, nullable=False),
)

staff_audit = Table(
    "staff_audit",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("at", BigInteger, nullable=False),
    Column("staff", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("player_id", Text),
    Column("hero_id", Text),
    Column("details", Text, nullable=False),
    # Personal text, which is erased with the player.
    Column("reason", Text),
    Column("ticket", Text),
    Index("staff_audit_by_player", "player_id", "id"),
    Index("staff_audit_by_staff", "staff", "id"),
)

# `hero_id` is empty unless support imposed the ban through a hero.
bans = Table(
    "bans",
    metadata,
    Column("player_id", Text, primary_key=True),
    Column("hero_id", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("until", BigInteger),
)

# Where the command line finds a running server, and the key that this one run accepts.
servers = Table(
    "servers",
    metadata,
    Column("key", Text, primary_key=True),
    Column("url", Text, nullable=False),
)

# Rows that a repair took out of the log, each as a JSON object of its columns.
set_aside = Table(
    "set_aside",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("stream", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("fields", Text, nullable=False),
)

# The members of a cluster. `expires_at` is by the database's clock.
nodes = Table(
    "nodes",
    metadata,
    Column("node", Text, primary_key=True),
    Column("expires_at", BigInteger, nullable=False),
    Column("url", Text, nullable=False),
    Column("connections", Integer, nullable=False),
    Column("actors", Integer, nullable=False),
    # The formats that the node reads beyond the first release's, whose nodes leave this null. See
    # `persistence.nodes.formats`.
    Column("formats", Text),
    # After this time the node may be replaced if it has died: see `persistence.nodes.liveness`.
    Column("sure_until", BigInteger),
    # Its catalog's fingerprint. Both are null for the first release.
    Column("projections", Text),
)

# One row for each partition. The epoch rises with each new owner.
leases = Table(
    "leases",
    metadata,
    Column("partition", SmallInteger, primary_key=True),
    Column("node", Text),
    Column("epoch", BigInteger, nullable=False),
)


def is_present(connection: Connection, table: Table) -> bool:
    """Whether the table exists: a read-only tool may open an older store. Only True is cached."""
    known: set[str] = connection.info.setdefault("tables", set())
    if table.name not in known and inspect(connection).has_table(table.name):
        known.add(table.name)
    return table.name in known
