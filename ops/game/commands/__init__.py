"""The built-in game's commands."""
