"""The arena: one to four heroes against waves, seen from above."""
