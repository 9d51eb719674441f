"""What the players of a boss fight really got, told from its events alone.

It shares no formula with the boss and reads no content, so it can catch either being unfair.
`evidence` measures a fight, and `verdicts` holds the measurements against the principles.
"""

from rules.audit.evidence import gather
from rules.audit.verdicts import Verdict, judge

__all__ = ["Verdict", "gather", "judge"]
