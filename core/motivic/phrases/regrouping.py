"""Runs Wilder's finalisation and ballooning on each phrase, once both its neighbours are known.

Departure: the paper applies them to segments, unchecked. Here they revise phrases, and only where
the hindsight model finds the case close.
"""

from collections.abc import Callable

from motivic.phrases.ballooning import balloon
from motivic.phrases.finalisation import finalise
from motivic.phrases.groups import Change, Group
from motivic.phrases.step import Step

PHRASES_KEPT = 8
LONGEST_PHRASE = 64
"""In notes. Of a longer phrase only the opening is kept, and it is left as it is."""
CLOSE_CALL = 0.05
"""How far, in all, the chances of a change's notes may be on the wrong side of the threshold."""


class Regrouping:
    def __init__(self, first: Step, revise: Callable[[Change], None]) -> None:
        self._revise = revise
        self._closed: list[Group] = []
        self._open: Group = [first]

    def hear(self, step: Step, threshold: float) -> None:
        """Take the next step that hindsight has finished with."""
        if step.opens:
            self._close(threshold)
        if len(self._open) < LONGEST_PHRASE:
            self._open.append(step)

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
            doubt = sum([threshold - step.chance for step in change.added])
            doubt += sum([step.chance - threshold for step in change.removed])
            return doubt < CLOSE_CALL and all(step.chance < 1 for step in change.removed)

        groups = self._closed
        if len(groups[at]) >= LONGEST_PHRASE:
            return
        if change := finalise(groups, at, allow) or balloon(groups, at, allow):
            self._revise(change)
            self._closed = []
            for step in (step for group in groups for step in group):
                if step.opens or not self._closed:
                    self._closed.append([])
                self._closed[-1].append(step)
