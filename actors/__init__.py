"""The hero, room and boss actors, and what hosts them."""
