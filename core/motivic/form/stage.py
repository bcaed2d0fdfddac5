"""Divides the music into statements of sections, and says when one has begun.

    new music --a change--> a new section
        |  ^
  found v  | lost --------> a new section, from where the two last agreed
     a return --a boundary of the earlier music--> the section that began there

A return that begins in the middle of an earlier section divides that one in two.
"""

from bisect import bisect_left, bisect_right

from motivic import events
from motivic.align.texture import Track, pitch_set
from motivic.commands import Command, Forget, Merge, Mute, Name
from motivic.form.changes import Changes
from motivic.form.repertoire import Repertoire
from motivic.form.search import Search
from motivic.form.tape import OUTLINE, Section, Statement, Tape
from motivic.moment import Moment
from motivic.stage import Stage

SLACK, DRIFT = 2.0, 0.2
"""Two starts are the same within so many seconds, and this share of the time since."""
SNAP = 0.1
"""A statement begins on the first chord that is at most this long before its due start."""
DUE = 0.2
"""Seconds within which a note falls on an earlier boundary."""
LEAST_PART = 2.5
"""The seconds that each part of a divided section must have."""
CONFIRMED = 0.7
"""For how long the music must agree beyond a boundary, since it may go on otherwise this time."""
SHORTEST = 5.0
"""The rounds of a shorter loop are taken together."""
GRACE = 3.0
"""For how long a return may be lost, and still go on."""


class Form(Stage):
    def __init__(self, repertoire: Repertoire, emit: events.Emit) -> None:
        self._repertoire, self._emit = repertoire, emit
        self._search, self._changes = Search(), Changes()
        self._source: tuple[Statement, Track] | None = None
        """What the present statement repeats, and the track that says so."""

    def hear(self, moment: Moment) -> None:
        known, onset, t = self._repertoire, moment.notes[0].onset, moment.t
        stroke = pitch_set([note.pitch for note in moment.notes])
        tune = pitch_set([note.pitch for note in moment.notes if note.line == 0])
        known.live.add(onset, stroke)
        self._search.hear(stroke, tune, onset, (known.kept, known.before, known.live))
        if not known.live.statements:
            self._begin(None, onset, t)
        change = self._changes.hear(moment.notes, known.live.statements[-1].start)
        if track := self._search.found:
            self._follow(track, t)
        elif self._source and onset > self._search.agreed + GRACE:
            onsets = known.live.onsets
            self._begin(None, onsets[bisect_right(onsets, self._search.agreed)], t)
        elif change is not None and not self._source:
            self._begin(None, change, t)

    def is_due(self, onset: float) -> bool:
        """Whether the earlier music that is being played again began a section at this point."""
        track = self._search.found
        if not track:
            return False
        tape = track.texture
        assert isinstance(tape, Tape)
        at = tape.onsets[track.place] + (onset - track.reached) / track.pace
        return abs(tape.statements[tape.statement_at(at + DUE)].start - at) < DUE

    def obey(self, command: Command, t: float) -> None:
        if isinstance(command, Name | Mute | Merge | Forget) and command.of == "section":
            self._repertoire.edit(command)

    def close(self, t: float) -> None:
        self._repertoire.revision += 1  # the last statement has grown

    def _follow(self, track: Track, t: float) -> None:
        tape, present = track.texture, self._repertoire.live.statements[-1]
        assert isinstance(tape, Tape)
        number = tape.statement_at(at := tape.onsets[track.place])
        source = tape.statements[number]
        since = track.reached - (at - source.start) * track.pace
        if self._source:
            followed, by = self._source
            goes_on = track.goes_on(by)
            in_step = abs(since - present.start) < SLACK + DRIFT * (t - present.start)
            if source.section is present.section and (in_step or (goes_on and source is followed)):
                self._source = source, track
                return
            if goes_on and self._search.agreed < since + CONFIRMED:
                return
        first = tape.onsets[max(0, track.since + 2 - OUTLINE)]
        earlier = source.start
        if first - earlier > LEAST_PART:
            since = track.began - (tape.onsets[track.since + 1] - first) * track.pace
            earlier = first
            whole = source is present or self._repertoire.is_fixed(source.section, tape)
            if not whole and tape.end_of(number) - first > LEAST_PART:
                source = Statement(self._repertoire.new_section(), first)
                source.section.count = 1
                tape.statements.insert(number + 1, source)
        another_round = source.section is present.section and since < present.start + SHORTEST
        if not (self._source and another_round):
            self._begin(source.section, since, t, track, earlier)
        self._source = source, track

    def _begin(
        self,
        section: Section | None,
        since: float,
        t: float,
        track: Track | None = None,
        earlier: float = 0.0,
    ) -> None:
        """Begin a statement. With a track, it repeats the one that began `earlier`."""
        known, live, wanted = self._repertoire, self._repertoire.live, since
        since = live.onsets[min(bisect_left(live.onsets, since - SNAP), len(live.onsets) - 1)]
        if live.statements and since < live.statements[-1].start + SLACK:
            since = live.statements[-1].start
            known.take_back()
        if section is None or section.forgotten:
            section = known.new_section(section)
        known.begin(Statement(section, since))
        section = section.main
        section.count += 1
        self._source, pace = None, track.pace if track else 1.0
        if section.muted:
            return
        heard = track and track.texture is not known.kept
        known.present = events.Section(
            t=t,
            id=section.id,
            name=section.name,
            count=section.count,
            since=since,
            earlier=round(max(0.0, earlier + (since - wanted) / pace), 3) if heard else None,
            tempo=round(1 / pace, 3),
            transposition=track.shift if track else 0,
        )
        self._emit(known.present)
