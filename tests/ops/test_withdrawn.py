import pytest
import structlog
from structlog.testing import capture_logs

from ops.content import builtin
from ops.content.export import export
from ops.game.withdrawn import warn_of_withdrawn_classes
from persistence.db.database import Access, Database
from persistence.projector import ledger
from tests.support.publishing import publish, roll_back
from tests.support.waiting import until
from tests.support.withdrawn import without

ROSTER = """id,class,level,advancedClass
a,archer,1,
b,archer,20,sniper
c,mage,20,healer
d,mage,20,healer
e,mage,20,archmage
f,warrior,1,
"""


@pytest.fixture
def store(sagwan, either_db, tmp_path):
    (tmp_path / "heroes.csv").write_text(ROSTER)
    assert sagwan("import", tmp_path / "heroes.csv", "--db", either_db).status == 0
    structlog.reset_defaults()  # The command has turned warnings off.
    return either_db


def drop_projections(connection):
    ledger.metadata.drop_all(connection)
    connection.exec_driver_sql("DELETE FROM heroes")


def warnings_in(logs):
    return [line for line in logs if "no longer in the content" in line["event"]]


@pytest.mark.parametrize("is_projected", [True, False])
async def test_a_server_warns_of_how_many_heroes_have_lost_their_class(store, serve, is_projected):
    if not is_projected:  # As after a restore.
        with Database(store, Access.WRITE) as database:
            await database.write(drop_projections)
    with capture_logs() as logs:
        await serve(db=store, content=without(builtin(), "archer", "healer"))
        [warning] = await until(lambda: warnings_in(logs))
    assert (warning["log_level"], warning["heroes"]) == ("warning", 4)
    assert warning["classes"] == {"archer": 1, "healer": 2, "sniper": 1}


async def test_a_rollback_says_first_how_many_heroes_would_lose_their_class(store, serve, tmp_path):
    site = await serve(db=store, content=without(builtin(), "archer", "healer"))
    list(export(tmp_path / "content"))
    assert (await publish(site, tmp_path / "content", "every class"))["warnings"] == []
    assert (await roll_back(site, dryRun=True))["warnings"] == [
        "1 hero has the class archer, which this content lacks.",
        "2 heroes have the class healer, which this content lacks.",
        "1 hero has the class sniper, which this content lacks.",
    ]


async def test_a_class_that_no_hero_has_goes_without_a_word(store, serve):
    site = await serve(db=store)
    with capture_logs() as logs:
        await warn_of_withdrawn_classes(
            site.server.node.world.database, without(builtin(), "knight")
        )
    assert logs == []
