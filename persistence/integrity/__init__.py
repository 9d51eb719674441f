"""Finding damage, and containing it. `persistence.repair` mends it."""
