"""The built-in game's queries. The engine imports none of them."""
