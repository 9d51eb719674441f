"""Open rooms, their seats, and the matches that they have played."""
