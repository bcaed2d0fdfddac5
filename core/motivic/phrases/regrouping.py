"""Runs Wilder's finalisation and ballooning on each phrase, once both its neighbours are known.

Departure: the paper applies them to segments, unchecked. Here they revise phrases, and only where
the hindsight model finds the case close.
"""

from collections.abc import Callable

from motivic.phrases.arrival import Arrival
from motivic.phrases.ballooning import balloon
from motivic.phrases.finalisation import finalise
from motivic.phrases.groups import Change, Group

PHRASES_KEPT = 8
MAX_PHRASE_NOTES = 64
"""Of a longer phrase only the opening is kept, and it is left as it is."""
MAX_OVERRULED_CHANCE = 0.05
"""How far, in all, the chances of a change's notes may be on the wrong side of the threshold."""


class Regrouping:
    def __init__(self, first: Arrival, revise: Callable[[Change], None]) -> None:
        self._revise = revise
        self._closed: list[Group] = []
        self._open: Group = [first]

    def hear(self, arrival: Arrival, threshold: float) -> None:
        """Take the next arrival that hindsight has finished with."""
        if arrival.opens:
            self._close(threshold)
        if len(self._open) < MAX_PHRASE_NOTES:
            self._open.append(arrival)

    def settle(self, threshold: float) -> None:
        """The melody has stopped, so its last phrase waits for no neighbour."""
        if self._open:
            self._close(threshold)
            self._examine(len(self._closed) - 1, threshold)

    def _close(self, threshold: float) -> None:
        if self._open:
            self._closed = [*self._closed[1 - PHRASES_KEPT :], self._open]
            self._open = []
            if len(self._closed) > 1:
                self._examine(len(self._closed) - 2, threshold)

    def _examine(self, at: int, threshold: float) -> None:
        def allow(change: Change) -> bool:
            doubt = sum([threshold - arrival.chance for arrival in change.added])
            doubt += sum([arrival.chance - threshold for arrival in change.removed])
            removes_a_certainty = any(arrival.chance == 1 for arrival in change.removed)
            return doubt < MAX_OVERRULED_CHANCE and not removes_a_certainty

        groups = self._closed
        if len(groups[at]) >= MAX_PHRASE_NOTES:
            return
        if change := finalise(groups, at, allow) or balloon(groups, at, allow):
            self._revise(change)
            self._closed = []
            for arrival in (arrival for group in groups for arrival in group):
                if arrival.opens or not self._closed:
                    self._closed.append([])
                self._closed[-1].append(arrival)
