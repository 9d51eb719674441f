"""What game clients touch: login, WebSocket sessions and wire messages."""

from migrations import moved

moved.install()
