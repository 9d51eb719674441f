"""The built-in game's staff routes."""
