"""The game as pure functions: no actors, SQL, I/O, clock or global random state."""

from migrations import moved

moved.install()
