import re
from pathlib import Path

from events.combat import Damaged, Moved
from ops.content import load
from tests.support.matches import Yard

ROOT = Path(__file__).parents[3]


def test_the_skill_in_the_manual_loads_and_works_without_code(tmp_path):
    for table in (ROOT / "rules/tables").glob("*.*"):
        text = table.read_text("utf-8").replace(",fireball,", ",frost_nova,")
        if table.name == "skills.toml":
            text += re.search(
                r"```toml(.*?)```", (ROOT / "docs/arena.md").read_text("utf-8"), re.S
            )[1]
        (tmp_path / table.name).write_text(text, "utf-8")
    yard = Yard("mage", content=load(tmp_path))
    foe = yard.dummy(-150, speed=100)
    yard.cast("w")
    yard.wait(250)
    assert yard.amounts(Damaged, cause="frost_nova") == [(150, 72)]
    assert 45 < yard.events(Moved, body=foe)[-1].vx <= 50
