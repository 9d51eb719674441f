"""A room: its seats, its host, and the match that they play."""
