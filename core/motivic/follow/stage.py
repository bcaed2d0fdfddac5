"""Says where in the programme the player is, and fires the markers.

A marker fires once in each run through its piece. A new run begins when the piece is started from
the top after a pause or after its last marker, or when another piece has been played in between.
"""

from bisect import bisect_left
from math import inf
from operator import attrgetter

from motivic import events
from motivic.align.texture import pitch_set
from motivic.align.tracks import Track
from motivic.commands import Command, Locate, Reset
from motivic.follow.programme import OUTLINE_CHORDS, Piece, Programme
from motivic.follow.search import Search
from motivic.moment import Moment
from motivic.note import Note
from motivic.stage import Stage

EARLY, LATE = 0.05, 0.035
"""A marker this many seconds before or after a chord is on it. Any other is fired by a timer."""
RECENT = 3.0
"""When the place is found, markers that were played through within so many seconds still fire."""
TOP = 6.0
"""A piece is begun from the top within so many seconds of its first note."""
REPORT_SECONDS, PATIENCE = 0.25, 3.0
"""How often the position is told, and for how long once the next chord is overdue."""

AT = attrgetter("at")


class Follower(Stage):
    def __init__(self, programme: Programme, emit: events.Emit) -> None:
        self._programme, self._emit = programme, emit
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._search = Search(self._programme)
        self._piece: Piece | None = None
        self._track: Track | None = None
        """The last one that was followed."""
        self._run_began = -inf
        self._fired: set[int] = set()
        """The markers of this run, by number."""
        self._ahead = 0
        """The number of the first marker that the track has not passed."""
        self._marker_due = self._report_due = self.deadline = inf
        self._quiet_from = -inf

    def strike(self, note: Note, t: float) -> None:
        """Where the place is sure, a marker need not wait for more of its chord than one note."""
        track = None if note.doubtful else self._search.found
        if track and self._search.is_sure and track.goes_on_with(note.pitch, note.onset):
            self._pass(track, _next_onset(track) + LATE, t)
            self.deadline = min(self._marker_due, self._report_due)

    def hear(self, moment: Moment) -> None:
        if self._programme:
            stroke = pitch_set([note.pitch for note in moment.notes])
            self._search.hear(stroke, moment.notes[0].onset)
            self._marker_due = inf
            if (track := self._search.found) and track.place > track.since:
                self._enter(track)
                self._pass(track, track.texture.onsets[track.place] + LATE, moment.t)
            self._keep_reporting(moment.t)

    def fire(self, t: float) -> None:
        if self._marker_due <= t and (track := self._search.found):
            assert self._piece
            self._pass(track, self._piece.marks[self._ahead].at, t)
        if self._report_due <= t and (track := self._search.last):
            self._report(track, t)
            going_on = t < self._quiet_from or self._marker_due < inf
            self._report_due = t + REPORT_SECONDS if going_on else inf
        self.deadline = min(self._marker_due, self._report_due)

    def obey(self, command: Command, t: float) -> None:
        if isinstance(command, Reset):
            self._start_afresh()
        elif isinstance(command, Locate):
            piece, at = self._look_up(command)
            self._track = self._search.put(piece, bisect_left(piece.onsets, at - LATE))
            self._piece, self._fired = piece, set()
            self._ahead, self._marker_due = bisect_left(piece.marks, at, key=AT), inf
            self.deadline = self._report_due = t

    def _look_up(self, command: Locate) -> tuple[Piece, float]:
        if not self._programme:
            raise ValueError("no piece is being followed")
        if command.piece is not None and command.piece not in self._programme:
            raise ValueError(f"no piece is called {command.piece!r}")
        piece = self._piece or next(iter(self._programme.values()))
        piece = piece if command.piece is None else self._programme[command.piece]
        times = [mark.at for mark in piece.marks if mark.name == command.marker]
        if command.marker is not None and not times:
            raise ValueError(f"{piece.name!r} has no marker called {command.marker!r}")
        if (at := times[0] if times else command.at) > piece.onsets[-1] + LATE:
            raise ValueError(f"the last note of {piece.name!r} is at {piece.onsets[-1]:.1f} s")
        return piece, at

    def _enter(self, track: Track) -> None:
        """If this is another track than the last, see which markers it has skipped."""
        piece, old, self._track = track.texture, self._track, track
        assert isinstance(piece, Piece)
        if old and track.goes_on(old):
            return
        onsets = piece.onsets
        at, began = onsets[track.place], onsets[max(0, track.since)]
        new_run = piece is not self._piece
        from_the_top = began < onsets[0] + TOP and at < onsets[0] + 2 * TOP
        if from_the_top and old and old.place > track.place:
            paused = max(self._run_began, track.began - TOP) < self._search.resumed
            new_run |= paused or len(piece.marks) - 1 in self._fired
        if new_run:
            self._piece, self._fired, self._run_began = piece, set(), track.began
        first = (
            -inf
            if new_run and from_the_top and track.since < OUTLINE_CHORDS
            else max(began, at - RECENT)
        )
        self._ahead = bisect_left(piece.marks, first - EARLY, key=AT)

    def _pass(self, track: Track, at: float, t: float) -> None:
        """Fire what is due at this time in the piece, and set the timer for what has no note."""
        assert self._piece
        marks, piece = self._piece.marks, self._piece.name
        while self._ahead < len(marks) and (mark := marks[self._ahead]).at <= at:
            if (number := self._ahead) not in self._fired:
                self._fired.add(number)
                self._emit(
                    events.Marker(t=t, piece=piece, number=number + 1, name=mark.name, at=mark.at)
                )
            self._ahead += 1
        self._marker_due = inf
        if self._ahead < len(marks) and (due := marks[self._ahead].at) < _next_onset(track) - EARLY:
            self._marker_due = track.reached + (due - self._piece.onsets[track.place]) * track.pace

    def _keep_reporting(self, t: float) -> None:
        if track := self._search.last:
            gap = _next_onset(track) - track.texture.onsets[max(0, track.place)]
            self._quiet_from = t + PATIENCE + (gap * track.pace if gap < inf else 0)
            self._report_due = min(self._report_due, t + REPORT_SECONDS)
        self.deadline = min(self._marker_due, self._report_due)

    def _report(self, track: Track, t: float) -> None:
        if not (piece := self._piece):
            return
        at = min(_next_onset(track), max(piece.onsets[-1], piece.marks[-1].at))
        if track.place > track.since:  # it moves on between chords, but never past the next
            going = (t - track.reached) / track.pace if self._search.found else 0.0
            at = min(at, piece.onsets[track.place] + going)
        ahead = range(self._ahead, len(piece.marks))
        mark = next((piece.marks[number] for number in ahead if number not in self._fired), None)
        self._emit(
            events.Position(
                t=t,
                piece=piece.name,
                at=round(at, 3),
                tempo=round(1 / track.pace, 3),
                confidence=round(self._search.confidence, 3),
                next=mark and mark.name,
                next_in=mark and round(max(0.0, mark.at - at) * track.pace, 3),
            )
        )


def _next_onset(track: Track) -> float:
    onsets = track.texture.onsets
    return onsets[track.place + 1] if track.place + 1 < len(onsets) else inf
