"""Survivor: one hero seen from the side, who only moves and jumps, and grows by cards."""
