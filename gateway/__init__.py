"""What game clients touch: login, WebSocket sessions and wire messages."""
