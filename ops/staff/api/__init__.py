"""The staff API. Each module's `routes` are found by themselves."""
