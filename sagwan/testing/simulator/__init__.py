"""Real servers and clients on one virtual loop, with a store and a network that can fail."""
