"""The lasting hero: class, XP, level, SP and advancement."""
