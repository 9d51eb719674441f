"""Leaderboards: how one is declared, and the stream that keeps a player's best scores."""
