"""The console's pages. Each module's `routes` are found by themselves."""
