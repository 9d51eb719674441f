"""Finds the nodes that are alive but cannot be reached, and decides which side gives way.

A dead or paused node stops renewing its term. One that goes on renewing and answers no probe is
cut off from us, or we from it. Every node applies the same rule, so the two sides need not talk.
"""

from collections.abc import Collection, Mapping

MISSES = 4
"""A node is unreachable once it has renewed this many times without answering."""


class Reachability:
    def __init__(self, me: str) -> None:
        self._me = me
        self._terms: Mapping[str, int] = {}
        self._misses: dict[str, int] = {}
        self.must_stay_out = False
        """True from when this node gives way until it can reach every node that has stayed."""

    @property
    def unreachable(self) -> list[str]:
        return [node for node, misses in self._misses.items() if misses >= MISSES]

    def update(self, terms: Mapping[str, int], answered: Collection[str]) -> None:
        """Takes the live nodes' terms, and those who have answered since the last call.

        It counts renewals and not seconds, so a pause on either side proves nothing.
        """
        self._misses = {
            node: 0 if node in answered else self._misses.get(node, 0) + self._renewed(node, term)
            for node, term in terms.items()
            if node != self._me
        }
        self._terms = terms
        if not self.unreachable:
            self.must_stay_out = False
        elif max(self._misses.values()) >= self._patience():
            self.must_stay_out = True

    def _renewed(self, node: str, term: int) -> bool:
        return term != self._terms.get(node, term)

    def _patience(self) -> int:
        """How many missed renewals this node tolerates before it gives way.

        The side that waits longer keeps serving: the majority, or else the side with the first node
        id. Even that side gives way in the end, in case the others run a release that never does.
        """
        theirs = self.unreachable
        ours = [self._me, *(node for node in self._misses if node not in theirs)]
        if len(ours) > len(theirs):
            # If a third node reaches both, each of the two sees a majority. Ids break the tie.
            return MISSES * (5 if self._me < min(theirs) else 4)
        return MISSES * (3 if min(ours) < min(theirs) else 2)
