"""The console's pages. Each module's `routes` are discovered automatically."""
