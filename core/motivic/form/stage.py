"""Divides the music into statements of sections, and says when one has begun.

    new music --a change--> a new section
        |  ^
  found v  | lost --------> a new section, from where the two last agreed
     a return --a boundary of the earlier music--> the section that began there

A return that begins in the middle of an earlier section divides that one in two. So if a verse and
its chorus were heard as one section, and the chorus comes again alone, they are two from then on.
"""

from bisect import bisect_left, bisect_right

from msgspec import Struct

from motivic import events
from motivic.align.texture import pitch_set
from motivic.align.tracks import Track
from motivic.commands import Command, Forget, Merge, Mute, Name
from motivic.form.changes import Changes
from motivic.form.repertoire import Repertoire
from motivic.form.search import Search
from motivic.form.tape import OUTLINE_CHORDS, Section, Statement, Tape
from motivic.moment import Moment
from motivic.stage import Stage

# Two starts are the same within so many seconds, plus this share of the time since.
SLACK_SECONDS = 2.0
DRIFT_SHARE = 0.2

SNAP_SECONDS = 0.1
"""A statement begins on the first chord that is at most this long before its due start."""
DUE_SECONDS = 0.2
"""A note this near an earlier boundary falls on it."""
LEAST_PART_SECONDS = 2.5
"""For each part of a divided section."""
CONFIRMING_SECONDS = 0.7
"""For how long the music must agree beyond a boundary, since it may go on otherwise this time."""
SHORTEST_LOOP_SECONDS = 5.0
"""The rounds of a shorter loop are taken together."""
GRACE_SECONDS = 3.0
"""For how long a return may be lost, and still go on."""


class Source(Struct, frozen=True):
    """What the present statement repeats, and the track that says so."""

    statement: Statement
    track: Track


class Form(Stage):
    def __init__(self, repertoire: Repertoire, emit: events.Emit) -> None:
        self._repertoire, self._emit = repertoire, emit
        self._search, self._changes = Search(), Changes()
        self._source: Source | None = None

    def hear(self, moment: Moment) -> None:
        repertoire, onset, t = self._repertoire, moment.notes[0].onset, moment.t
        stroke = pitch_set([note.pitch for note in moment.notes])
        tune = pitch_set([note.pitch for note in moment.notes if note.line == 0])
        repertoire.live.add(onset, stroke)
        self._search.hear(stroke, tune, onset, repertoire.tapes)
        if not repertoire.live.statements:
            self._begin(None, onset, t)
        change = self._changes.hear(moment.notes, repertoire.live.statements[-1].start)
        if track := self._search.found:
            self._follow(track, t)
        elif self._source and onset > self._search.agreed + GRACE_SECONDS:
            onsets = repertoire.live.onsets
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
        return abs(tape.statements[tape.statement_at(at + DUE_SECONDS)].start - at) < DUE_SECONDS

    def obey(self, command: Command, t: float) -> None:
        if isinstance(command, Name | Mute | Merge | Forget) and command.of == "section":
            self._repertoire.edit(command)

    def close(self, t: float) -> None:
        self._repertoire.revision += 1  # the last statement has grown

    def _follow(self, track: Track, t: float) -> None:
        """Begin a statement of the section that the track is in, unless that is the present one."""
        tape, present = track.texture, self._repertoire.live.statements[-1]
        assert isinstance(tape, Tape)
        number = tape.statement_at(at := tape.onsets[track.place])
        source = tape.statements[number]
        since = track.reached - (at - source.start) * track.pace
        if self._source:
            followed, goes_on = self._source.statement, track.goes_on(self._source.track)
            slack = SLACK_SECONDS + DRIFT_SHARE * (t - present.start)
            in_step = abs(since - present.start) < slack
            if source.section is present.section and (in_step or (goes_on and source is followed)):
                self._source = Source(source, track)
                return
            if goes_on and self._search.agreed < since + CONFIRMING_SECONDS:
                return
        # Where the earlier music began to agree, which may be well inside its statement.
        first = tape.onsets[max(0, track.since + 2 - OUTLINE_CHORDS)]
        earlier = source.start
        if first - earlier > LEAST_PART_SECONDS:
            since = track.began - (tape.onsets[track.since + 1] - first) * track.pace
            earlier = first
            whole = source is present or self._repertoire.is_fixed(source.section, tape)
            if not whole and tape.end_of(number) - first > LEAST_PART_SECONDS:
                source = Statement(self._repertoire.new_section(), first)
                source.section.count = 1
                tape.statements.insert(number + 1, source)
        is_soon = since < present.start + SHORTEST_LOOP_SECONDS
        if not (self._source and source.section is present.section and is_soon):
            self._begin(source.section, since, t, track, earlier)
        self._source = Source(source, track)

    def _begin(
        self,
        section: Section | None,
        since: float,
        t: float,
        track: Track | None = None,
        earlier: float = 0.0,
    ) -> None:
        """Begin a statement. With a track, it repeats the one that began `earlier`."""
        repertoire, live, wanted = self._repertoire, self._repertoire.live, since
        place = bisect_left(live.onsets, since - SNAP_SECONDS)
        since = live.onsets[min(place, len(live.onsets) - 1)]
        if live.statements and since < live.statements[-1].start + SLACK_SECONDS:
            # The latest statement began here too, and was taken for the wrong section.
            since = live.statements[-1].start
            repertoire.take_back()
        if section is None or section.forgotten:
            section = repertoire.new_section(section)
        repertoire.begin(Statement(section, since))
        section.count_as_heard()
        section = section.main
        self._source, pace = None, track.pace if track else 1.0
        if section.muted:
            return
        heard = track and track.texture is not repertoire.kept
        repertoire.present = events.Section(
            t=t,
            id=section.id,
            name=section.name,
            count=section.count,
            since=since,
            earlier=round(max(0.0, earlier + (since - wanted) / pace), 3) if heard else None,
            tempo=round(1 / pace, 3),
            transposition=track.shift if track else 0,
        )
        self._emit(repertoire.present)
