"""What staff and operators touch. This layer wires the others together."""

from migrations import moved

moved.install()
