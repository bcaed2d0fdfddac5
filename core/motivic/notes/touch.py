"""One player's touch, by which the notes that were meant are told from those that were not.

A finger that leaves a string sounds a ghost, a wind player passes through fingerings, a transcriber
cuts a long note into repeats, and a sequencer's triggers have no length.
"""

from collections import deque
from itertools import pairwise

from motivic.moment import LONGEST_DOUBT, SAME_ONSET
from motivic.note import Note

# A soft note has at most this velocity, and at most this share of the usual. Likewise a faint one.
SOFT_VELOCITY = 32
SOFT_SHARE = 0.4
FAINT_VELOCITY = 16
FAINT_SHARE = 0.27

JOINED_SECONDS = 0.008
"""A brief note that is joined so closely to both its neighbours was only passed through."""
WARY_SECONDS = 30.0
"""For so long after a passing note, each joined note waits to show that it is none."""

# A repeat is a cut if its gap is short, is well under each of the player's latest gaps, and it is
# hardly louder. So in legato every repeat is believed, and so is an uneven player's.
LONGEST_CUT_SECONDS = 0.02
CUT_GAP_SHARE = 0.7
MOST_CUT_ACCENT = 8
FEWEST_GAPS = 3
REMEMBERED_GAPS = 12
EVEN_GAP_SHARE = 0.7
"""A player is even whose least gap is this share of the median."""
MOST_PIECES = 4
"""Of one note. More are a player who repeats notes that tightly."""

TRIGGER_SECONDS = 0.0105
"""A note this short rings until the next, but for at most `RINGING_WAITS` usual waits."""
RINGING_WAITS = 2.0
LONGEST_WAIT_SECONDS = 0.6
LEARNING_RATE = 0.15


class Touch:
    def __init__(self) -> None:
        self._velocity, self._wait = 64.0, 0.3
        self._gaps: deque[tuple[float, float]] = deque(maxlen=REMEMBERED_GAPS)
        """Before the latest changes of pitch: the silence in seconds, and as a share."""
        self._last: list[Note] = []
        self._pieces = 1
        self._latest: deque[Note] = deque(maxlen=3)
        self._passed = -WARY_SECONDS
        self._ringing: list[Note] = []
        self._cuts: dict[Note, Note] = {}
        """Each later piece of a note that was cut, and that note."""

    def is_soft(self, note: Note) -> bool:
        return note.velocity <= SOFT_VELOCITY and note.velocity <= SOFT_SHARE * self._velocity

    def is_faint(self, note: Note) -> bool:
        return note.velocity <= FAINT_VELOCITY and note.velocity <= FAINT_SHARE * self._velocity

    def strike(self, note: Note) -> float:
        """Returns the seconds for which the note is in doubt."""
        latest, t = self._latest, note.onset
        if len(latest) == 3 and self._was_passed_through(*latest):
            self._passed = t
        joined = bool(latest) and t - latest[-1].held_until(t) <= JOINED_SECONDS
        latest.append(note)
        if self._ringing:
            for trigger in self._ringing:
                if trigger.onset + SAME_ONSET < note.onset:
                    trigger.key_up = trigger.end = min(trigger.held_until(0), note.onset)
            self._ringing = [each for each in self._ringing if each.held_until(0) > note.onset]
        return LONGEST_DOUBT if joined and t < self._passed + WARY_SECONDS else 0.0

    def release(self, note: Note) -> None:
        """Take a note that has been heard, and has ended."""
        if whole := self._cuts.pop(note, None):
            whole.key_up, whole.end = note.key_up, note.end
        elif note.held_until(0) - note.onset <= TRIGGER_SECONDS and note in self._last:
            note.key_up = note.end = note.onset + RINGING_WAITS * self._wait
            self._ringing.append(note)

    def meant(self, stroke: list[Note]) -> list[Note]:
        if any(self._is_ghost(note, stroke) for note in stroke):
            self._velocity += LEARNING_RATE / 4 * (stroke[0].velocity - self._velocity)
            stroke = [note for note in stroke if not self._is_ghost(note, stroke)]
        if len(stroke) > 1 == len(self._last) and _are_joined(*self._last, *stroke):
            stroke = stroke[-1:]
        if len(stroke) == 1 == len(self._last) and self._is_cut(self._last[0], stroke[0]):
            whole = self._cuts[stroke[0]] = self._last[0]
            whole.key_up = whole.end = None
            self._pieces += 1
            return []
        if stroke:
            self._learn(stroke)
        return stroke

    def _is_ghost(self, note: Note, stroke: list[Note]) -> bool:
        """A soft note that is over already, or a faint one beside a clear one."""
        if not self.is_soft(note):
            return False
        if note.key_up is not None:
            return True
        beside = stroke + [each for each in self._last if each.held_until(note.onset) >= note.onset]
        return self.is_faint(note) and not all(map(self.is_faint, beside))

    def _was_passed_through(self, before: Note, note: Note, after: Note) -> bool:
        brief = after.onset - note.onset < min(LONGEST_DOUBT, self._wait / 3)
        return brief and _are_joined(before, note, after)

    def _is_cut(self, last: Note, note: Note) -> bool:
        if note.pitch != last.pitch or note.restruck or last.key_up is None:
            return False
        if len(self._gaps) < FEWEST_GAPS or self._pieces == MOST_PIECES:
            return False
        gap, wait = note.onset - last.key_up, note.onset - last.onset
        seconds, shares = (sorted(each) for each in zip(*self._gaps, strict=True))
        return (
            gap < min(LONGEST_CUT_SECONDS, CUT_GAP_SHARE * min(seconds[0], shares[0] * wait))
            and any(each[0] >= EVEN_GAP_SHARE * each[len(each) // 2] for each in (seconds, shares))
            and last.end == last.key_up
            and note.velocity <= last.velocity + MOST_CUT_ACCENT
        )

    def _learn(self, stroke: list[Note]) -> None:
        first = stroke[0]
        self._velocity += LEARNING_RATE * (max([note.velocity for note in stroke]) - self._velocity)
        if self._last and (wait := first.onset - self._last[0].onset) > 0:
            self._wait += LEARNING_RATE * (min(wait, LONGEST_WAIT_SECONDS) - self._wait)
            if first.pitch != self._last[0].pitch or self._pieces == MOST_PIECES:
                gap = max(0.0, first.onset - self._last[0].held_until(first.onset))
                self._gaps.append((gap, gap / wait))
        self._last, self._pieces = stroke, 1


def _are_joined(*notes: Note) -> bool:
    """Whether each ends as the next begins, as on an instrument that has one voice."""
    return all(
        a.key_up is not None and a.onset < b.onset and abs(b.onset - a.key_up) <= JOINED_SECONDS
        for a, b in pairwise(notes)
    )
