"""Marks for translation the names that the console looks up by a mode's or a feature's id."""

from rules.text import meaning

MODES = meaning("mode", "arena"), meaning("mode", "boss"), meaning("mode", "survivor")
FEATURES = meaning("feature", "village"), meaning("feature", "scores")
