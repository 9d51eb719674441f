"""How a game is described to the engine. Studios import these names from `sagwan`."""
