"""Bot matches through the real actors and store, on a virtual clock."""
