"""What happened to a hero, in plain sentences. `history` and the console both tell it from here."""
