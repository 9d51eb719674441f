"""Given, when, then for heroes: `given(created("warrior"), reached(level=15)).when(...)`."""

from msgspec.structs import replace

from events.base import Commit
from ops.content import builtin
from rules.hero.commands import Advance, CreateHero, GrantXp, Record, SpendSp
from rules.hero.decisions import decide, rebalance
from rules.hero.state import fold
from rules.refusal import Refusal

OWNER = "p1"


class Story:
    def __init__(self):
        self.content = builtin()
        self.hero = None
        self.commits = []

    @property
    def character(self):
        return self.hero.character

    def under(self, content):
        self.content = content
        return self

    def when(self, command):
        """Decides, commits what is accepted, and returns the events or the refusal."""
        decision = decide(self.hero, command, self.content)
        if decision and not isinstance(decision, Refusal):
            self.commits.append(Commit("hero-h1", len(self.commits) + 1, 0, None, tuple(decision)))
            self.hero = fold(self.hero, self.commits[-1])
            # The actor relies on this, and so checks the balance only once.
            assert type(command) is Record or not rebalance(self.character, self.content)
        return decision


def given(*commands):
    story = Story()
    for command in commands:
        decision = story.when(command)
        assert not isinstance(decision, Refusal), decision
    return story


def created(base_class):
    return CreateHero("h1", OWNER, base_class)


def reached(level):
    """The XP that takes a new hero to the start of a level."""
    return GrantXp(sum(50 * below for below in range(1, level)))


def advance(advanced_class, expected_version=None):
    return Advance(OWNER, advanced_class, expected_version)


def spend(stat, points):
    return SpendSp(OWNER, stat, points)


def kinds(events):
    return [type(event) for event in events]


def with_row(table, key, **changes):
    rows = getattr(builtin(), table)
    return replace(builtin(), **{table: rows | {key: replace(rows[key], **changes)}})


def with_progression(**changes):
    return replace(builtin(), progression=replace(builtin().progression, **changes))
