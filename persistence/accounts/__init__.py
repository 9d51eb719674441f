"""Players and staff, and the personal text that is kept about them."""
