"""The immutable facts, their stored names and versions, and their codec."""

from migrations import moved

moved.install()
