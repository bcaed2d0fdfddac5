"""Says where in the programme the player is, and fires the markers.

A marker fires once in each run through its piece. A new run begins when the piece is started from
the top after a pause or after its last marker, or when another piece has been played in between.
"""

from bisect import bisect_left, bisect_right
from math import inf
from operator import attrgetter

from motivic import events
from motivic.align.texture import Track, pitch_set
from motivic.commands import Command, Locate
from motivic.follow.programme import Piece, Programme
from motivic.follow.search import Search
from motivic.moment import Moment
from motivic.stage import Stage

EARLY, LATE = 0.05, 0.035
"""A marker this many seconds before or after a chord is on it. Any other is fired by a timer."""
TOGETHER = 0.5
"""Of markers that are passed at once, only those within so many seconds of the last one fire."""
REPORT_SECONDS, PATIENCE = 0.25, 3.0
"""How often the position is told, and for how long once the next chord is overdue."""

AT = attrgetter("at")


class Follower(Stage):
    def __init__(self, programme: Programme, emit: events.Emit) -> None:
        self._programme, self._emit = programme, emit
        self._search = Search(programme)
        self._piece: Piece | None = None
        self._began = -inf
        """When this run through it began."""
        self._fired: set[int] = set()
        """Its markers, by number."""
        self._timed = 0.0
        """The time in the piece of the marker that the timer is set for."""
        self._marker_due = self._report_due = inf
        self._quiet_from = -inf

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
            self._pass(track, self._timed, t)
        if self._report_due <= t and (track := self._search.last):
            self._report(track, t)
            self._report_due = t + REPORT_SECONDS if t < self._quiet_from else inf
        self.deadline = min(self._marker_due, self._report_due)

    def obey(self, command: Command) -> None:
        if isinstance(command, Locate):
            piece, at = self._look_up(command)
            self._search.put(piece, bisect_left(piece.onsets, at - LATE), self._began)
            self._piece, self._fired = piece, set(range(bisect_left(piece.marks, at, key=AT)))
            self._marker_due = inf
            self.deadline = self._report_due = 0.0  # at once

    def _look_up(self, command: Locate) -> tuple[Piece, float]:
        if not self._programme:
            raise ValueError("no piece is being followed")
        if command.piece is not None and command.piece not in self._programme:
            raise ValueError(f"no piece is called {command.piece!r}")
        piece = self._piece or next(iter(self._programme.values()))
        piece = piece if command.piece is None else self._programme[command.piece]
        if command.marker is None:
            if command.at > piece.onsets[-1]:
                raise ValueError(f"the last note of {piece.name!r} is at {piece.onsets[-1]:.1f} s")
            return piece, command.at
        for mark in piece.marks:
            if mark.name == command.marker:
                return piece, mark.at
        raise ValueError(f"{piece.name!r} has no marker called {command.marker!r}")

    def _enter(self, track: Track) -> None:
        """Begin a new run, if this is one."""
        piece = track.texture
        assert isinstance(piece, Piece)
        from_the_top = track.since < 0 and track.began > self._began
        anew = self._search.resumed >= track.began or len(piece.marks) - 1 in self._fired
        if piece is not self._piece or (from_the_top and anew):
            self._piece, self._fired = piece, set()
        self._began = max(self._began, track.began)

    def _pass(self, track: Track, at: float, t: float) -> None:
        """Fire what is due at this time in the piece, and set the timer for what has no note."""
        assert self._piece
        marks, onsets = self._piece.marks, self._piece.onsets
        stop = bisect_right(marks, at, key=AT)
        if stop and (track.since < 0 or marks[stop - 1].at > onsets[track.since] - TOGETHER):
            for number in range(bisect_left(marks, marks[stop - 1].at - TOGETHER, key=AT), stop):
                if number not in self._fired:
                    self._fired.add(number)
                    when, name = marks[number]
                    piece = self._piece.name
                    self._emit(
                        events.Marker(t=t, piece=piece, number=number + 1, name=name, at=when)
                    )
        self._marker_due = inf
        if stop < len(marks) and marks[stop].at < _next_onset(track) - EARLY:
            self._timed = marks[stop].at
            self._marker_due = track.reached + (self._timed - onsets[track.place]) * track.pace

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
        reached = piece.onsets[track.place] if track.place >= 0 else -inf
        ahead = range(bisect_left(piece.marks, reached, key=AT), len(piece.marks))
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
