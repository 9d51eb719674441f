from itertools import accumulate, combinations

from events.base import Commit
from events.hero import HeroDeleted, HeroRenamed, HeroRestored, Seated, Unseated
from events.recovery import Recovered
from rules.hero.state import fold, fold_all
from tests.rules.hero.story import created, given, reached, spend


def test_any_run_of_commits_folds_at_once_as_it_does_one_by_one():
    story = given(created("warrior"), reached(level=15), spend("hp", 2), spend("attack", 1))
    first, *growth = (commit.events for commit in story.commits)
    recovered = Recovered(1, 1, 1, "p", story.hero.character)
    others = (Seated("r", 1), HeroRenamed(), Unseated("r", 2), HeroDeleted(), HeroRestored())
    history = [first, *growth, others[:2], (recovered, *growth[1]), (), others[2:], *growth]
    commits = [Commit("hero-h", n, 0, None, events) for n, events in enumerate(history, 1)]
    states = [None, *accumulate(commits[1:], fold, initial=fold(None, commits[0]))]
    for start, end in combinations(range(len(states)), 2):
        assert fold_all(states[start], commits[start:end]) == states[end]
