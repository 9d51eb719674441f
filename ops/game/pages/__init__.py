"""The built-in game's pages of the console."""
