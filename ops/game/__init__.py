"""The built-in game's commands, routes, pages and tools. The engine imports none of them."""
