"""The parts that every mode fights with. Nothing here knows of any one mode.

Start with `state` (what a fight is), `fold` (how events change it) and `scene` (how rules make
events). `mode` is the interface that a mode fills in.
"""
