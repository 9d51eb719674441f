"""The staff API. Each module's `routes` are discovered automatically."""
