"""Running as one node of several."""
