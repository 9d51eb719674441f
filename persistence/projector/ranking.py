"""Tells how many rows of a projection come before a value, without counting them one by one.

A second table holds a radix tree for each group of rows. A node at level L counts the rows whose
values agree but for their last 6·L bits, so a rank is the sum of at most 63 nodes at each of 9
levels, whatever the number of rows. Triggers keep the tree, so that it is right after any write.

On PostgreSQL several nodes write at once, and all would meet at the top of the tree. So one holds a
lock and changes the tree, while the others add rows of their own beside it, which count the same.
The next to get the lock merges those. Nobody waits, so nobody deadlocks.
"""

from sqlalchemy import BigInteger, Column, Connection, Index, MetaData, Table, Text, text

from persistence.db import driver

BITS, LEVELS = 6, 9
_OFFSET = 2 ** (BITS * LEVELS - 1)
"""Makes every value positive. Values lie strictly within this of 0."""
_TREE_LOCK = 0x5A67_0007
_IS_APART = text("writer <> 0")

_LEVELS = " UNION ALL ".join(f"SELECT {level} AS level" for level in range(LEVELS))


class Ranking:
    def __init__(self, rows: str, group: str, value: str) -> None:
        """Ranks the table `rows` by one column within another. A null group leaves a row out."""
        self.rows, self._group, self._value = rows, group, value
        self.name = f"{rows}_counts"
        self.table = Table(
            self.name,
            MetaData(),
            Column("tree", Text, primary_key=True),
            Column("level", BigInteger, primary_key=True),
            Column("node", BigInteger, primary_key=True),
            # 0 in the tree itself, or else the transaction that wrote beside it.
            Column("writer", BigInteger, primary_key=True),
            Column("total", BigInteger, nullable=False),
            Index(
                f"{self.name}_apart", "writer", postgresql_where=_IS_APART, sqlite_where=_IS_APART
            ),
            sqlite_with_rowid=False,
            info={"triggers": [*self._sqlite_triggers(), *self._postgres_triggers()]},
        )
        part = (
            f"SELECT total FROM {self.name} WHERE tree = ? AND level = ? AND node >= ? AND node < ?"
        )
        parts = " UNION ALL ".join([part] * LEVELS)
        self._before = f"SELECT CAST(coalesce(sum(total), 0) AS bigint) FROM ({parts}) AS parts"

    def before(self, connection: Connection, group: str, value: int) -> int:
        """How many of the group's rows have a lower value."""
        ranges: list[object] = []
        for level in range(LEVELS):
            node = (value + _OFFSET) >> BITS * level
            ranges += group, level, node >> BITS << BITS if level < LEVELS - 1 else 0, node
        return int(driver.execute(connection, self._before, ranges)[0][0])

    def size(self, connection: Connection, group: str) -> int:
        return self.before(connection, group, _OFFSET)

    def install(self, connection: Connection) -> None:
        """For when either table is new. It counts the rows that are there."""
        is_postgres = connection.dialect.name == "postgresql"
        for statement in (
            *(self._postgres_triggers() if is_postgres else self._sqlite_triggers()),
            f"DELETE FROM {self.name}",
            self._add(self._nodes(self._weighted(self.rows, 1))),
        ):
            connection.exec_driver_sql(statement)

    def is_sound(self, connection: Connection) -> bool:
        """Counts every row anew, to compare."""
        counted = self._nodes(self._weighted(self.rows, 1))
        stored = f"SELECT tree, level, node, -total FROM {self.name}"
        differences = (
            f"SELECT 1 FROM ({counted} UNION ALL {stored}) AS two "
            "GROUP BY tree, level, node HAVING sum(total) <> 0 LIMIT 1"
        )
        return connection.exec_driver_sql(differences).first() is None

    def _weighted(self, rows: str, weight: int) -> str:
        return f"SELECT {self._group} AS tree, {self._value} AS value, {weight} AS n FROM {rows}"

    def _nodes(self, weighted: str) -> str:
        """By how much these rows change each node."""
        return (
            f"SELECT tree, level, (value + {_OFFSET}) >> ({BITS} * level) AS node, sum(n) AS total "
            f"FROM ({weighted}) AS changed, ({_LEVELS}) AS levels WHERE tree IS NOT NULL "
            "GROUP BY 1, 2, 3 HAVING sum(n) <> 0"
        )

    def _add(self, nodes: str, writer: str = "0") -> str:
        return (
            f"INSERT INTO {self.name} SELECT tree, level, node, {writer}, total "
            f"FROM ({nodes}) AS nodes WHERE true ON CONFLICT (tree, level, node, writer) "
            f"DO UPDATE SET total = {self.name}.total + excluded.total"
        )

    def _changes(self, old: str, new: str) -> dict[str, str]:
        gone, come = self._weighted(old, -1), self._weighted(new, 1)
        return {"INSERT": come, "UPDATE": f"{gone} UNION ALL {come}", "DELETE": gone}

    def _sqlite_triggers(self) -> list[str]:
        group, value = self._group, self._value
        old, new = (
            f"(SELECT {row}.{group} AS {group}, {row}.{value} AS {value})" for row in ("OLD", "NEW")
        )
        path = f"SELECT level, (OLD.{value} + {_OFFSET}) >> ({BITS} * level) FROM ({_LEVELS})"
        prune = (
            f"DELETE FROM {self.name} "
            f"WHERE tree = OLD.{group} AND (level, node) IN ({path}) AND total = 0;"
        )
        return [
            statement
            for verb, changed in self._changes(old, new).items()
            for statement in (
                f"DROP TRIGGER IF EXISTS {self.name}_{verb}",
                f"CREATE TRIGGER {self.name}_{verb} AFTER {verb} ON {self.rows} "
                f"BEGIN {self._add(self._nodes(changed))}; {prune if verb != 'INSERT' else ''} END",
            )
        ]

    def _postgres_triggers(self) -> list[str]:
        """Once for each statement."""
        old, new = "OLD TABLE AS gone", "NEW TABLE AS come"
        seen = {"INSERT": new, "UPDATE": f"{old} {new}", "DELETE": old}
        return [
            statement
            for verb, changed in self._changes("gone", "come").items()
            for statement in (
                f"DROP FUNCTION IF EXISTS {self.name}_{verb} CASCADE",
                # A plan that was cached while the table was small would scan it for each write.
                f"""CREATE FUNCTION {self.name}_{verb}() RETURNS trigger LANGUAGE plpgsql
                SET enable_seqscan = off AS $$
                DECLARE
                    emptied tid[];
                    author bigint := CASE WHEN pg_try_advisory_xact_lock({_TREE_LOCK}) THEN 0
                        ELSE pg_current_xact_id()::text::bigint END;
                BEGIN
                    WITH apart AS (
                        DELETE FROM {self.name} WHERE author = 0 AND {_IS_APART}
                        RETURNING tree, level, node, total
                    ), summed AS (
                        SELECT tree, level, node, sum(total) AS total
                        FROM ({self._nodes(changed)} UNION ALL TABLE apart) AS two GROUP BY 1, 2, 3
                    ), added AS (
                        {self._add("TABLE summed", "author")} RETURNING ctid AS place, total
                    )
                    SELECT array_agg(place) INTO emptied FROM added WHERE total = 0;
                    DELETE FROM {self.name} WHERE ctid = ANY(emptied);
                    RETURN NULL;
                END $$""",
                f"CREATE TRIGGER {self.name}_{verb} AFTER {verb} ON {self.rows} "
                f"REFERENCING {seen[verb]} EXECUTE FUNCTION {self.name}_{verb}()",
            )
        ]
