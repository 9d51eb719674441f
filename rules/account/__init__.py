"""A player's account: how they log in, which tokens count, and whether they are banned."""
