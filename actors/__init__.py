"""The hero, room and boss actors, and what hosts them."""

from migrations import moved

moved.install()
