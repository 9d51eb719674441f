"""The boss mode. A tick has three steps, and the second is the boss actor's.

1. `mode`: the heroes move and strike.
2. `decisions`: the boss takes its damage, reads the players and chooses.
3. `resolution`: the room carries out what the boss has decided.

`state` is the boss, folded from its own stream. `lair` is the room's part, folded from the room's.
"""
