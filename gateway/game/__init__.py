"""The built-in game's commands and messages. The engine imports none of them."""
