"""The actors of rooms, of features and of the built-in game, and the runtime that hosts them."""

from migrations import moved

moved.install()
