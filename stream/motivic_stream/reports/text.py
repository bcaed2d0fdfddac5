"""The report that a musician reads: instruments, tempo, keys, form, motives and phrases."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import batched, groupby, pairwise
from statistics import quantiles

from motivic import events
from motivic_stream.reports.analysis import SURE_BEAT, Analysis
from motivic_stream.text import printable
from motivic_stream.wording import clock, counted, cycle_size, letters, motive_title

MAP_COLUMNS = 64
MOTIVES_SHOWN, APPEARANCES_SHOWN, OSTINATOS_SHOWN, MARKERS_SHOWN = 12, 8, 8, 40
PHRASES_SPELT_OUT = 40
"""With more phrases than this in a channel, only their times are listed."""
PHRASE_NOTES, TIMES_A_LINE, PARTS_A_LINE = 14, 8, 12
NAMES_A_LINE = 4
FEWEST_BEATS = 4
"""How many sure beats make a tempo."""


def headline(analysis: Analysis) -> str:
    summary, phrases = analysis.summary, sum(map(len, analysis.phrases.values()))
    return (
        f"{clock(analysis.duration)}, {counted(summary.notes_read, 'note')}, "
        f"{counted(phrases, 'phrase')}, {counted(len(summary.motives), 'motive')}"
    )


def report(analysis: Analysis, *, everything: bool = False) -> str:
    """Unless `everything` is asked for, long lists are cut short."""
    title = f"{printable(analysis.summary.source)}: {headline(analysis)}"
    overview = (_instruments, _tempo, _keys, _chords, _form, _markers, _chart)
    sections = (*overview, _motives, _ostinatos, _phrases)
    parts = [title, *("\n".join(section(analysis, everything)) for section in sections)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _instruments(analysis: Analysis, everything: bool) -> Iterator[str]:
    """Unless the file names none."""
    if any(name != f"Channel {channel}" for channel, name in analysis.instruments.items()):
        yield "Instruments, by channel"
        for channel, name in analysis.instruments.items():
            yield f"  {channel:>9}  {name}"


def _tempo(analysis: Analysis, everything: bool) -> Iterator[str]:
    """The middle half of the sure beats' tempos, and the length of the bar, if most agree."""
    beats = [event for event in analysis.events if type(event) is events.Beat]
    sure = [beat.bpm for beat in beats if beat.confidence >= SURE_BEAT]
    if len(sure) < max(FEWEST_BEATS, len(beats) / 4):
        return
    slow, _, fast = map(round, quantiles(sure))
    line = f"Tempo: {slow}{f' to {fast}' * (fast > slow)} beats a minute"
    bars = Counter(a.number for a, b in pairwise(beats) if a.number and b.number == 1)
    for length, count in bars.most_common(1):
        line += f", {length} to a bar" * (2 * length * count > len(beats))
    yield line


def _keys(analysis: Analysis, everything: bool) -> Iterator[str]:
    return _timed_names("Keys", analysis.keys)


def _chords(analysis: Analysis, everything: bool) -> Iterator[str]:
    chords = [event for event in analysis.events if type(event) is events.Chord]
    return _timed_names("Chords", chords if everything else [])


def _timed_names(title: str, changes: Sequence[events.Key | events.Chord]) -> Iterator[str]:
    names = [f"{clock(event.t):>9}  {event.name or '-':<10}" for event in changes]
    if names:
        yield title
    yield from _lines(names, NAMES_A_LINE)


def _lines(cells: Sequence[str], width: int) -> Iterator[str]:
    return (f"  {''.join(line)}".rstrip() for line in batched(cells, width, strict=False))


def _form(analysis: Analysis, everything: bool) -> Iterator[str]:
    """In letters, and then what each stands for. Statements in a row are written once, counted."""
    runs = [list(run) for _, run in groupby(analysis.form(), key=lambda statement: statement.id)]
    titles = {run[0].id: run[0].title for run in runs}
    letter = {id: letters(number) for number, id in enumerate(titles)}
    words = [letter[run[0].id] + f"x{len(run)}" * (len(run) > 1) for run in runs]
    if runs:
        yield "Form"
    for first in range(0, len(runs), PARTS_A_LINE):
        yield f"  {clock(runs[first][0].start):>9}  {' '.join(words[first : first + PARTS_A_LINE])}"
    meanings = [f"{letter[id]:>4} = {title:<14}" for id, title in titles.items()]
    yield from _lines(meanings, NAMES_A_LINE)


def _chart(analysis: Analysis, everything: bool) -> Iterator[str]:
    motives = analysis.summary.motives[: None if everything else MOTIVES_SHOWN]
    if not motives:
        return
    yield f"{'Heard':<14}{clock(0)}{clock(analysis.duration):>{MAP_COLUMNS - len(clock(0))}}"
    scale = (MAP_COLUMNS - 1) / (analysis.duration or 1)
    for motive in motives:
        row = ["."] * MAP_COLUMNS
        for notes in sorted(motive.occurrences):
            first, last = int(notes[0][0] * scale), int(notes[-1][0] * scale)
            row[first : last + 1] = "#" + "=" * (last - first)
        yield f"  {motive_title(motive.id, None):<12}{''.join(row)}"


def _markers(analysis: Analysis, everything: bool) -> Iterator[str]:
    fired = [event for event in analysis.events if type(event) is events.Marker]
    if fired:
        yield "Markers"
    for marker in fired[: None if everything else MARKERS_SHOWN]:
        yield f"  {clock(marker.t):>9}  {printable(f'{marker.name}  ({marker.piece})')}"
    if not everything and len(fired) > MARKERS_SHOWN:
        yield f"    and {len(fired) - MARKERS_SHOWN} more, until {clock(fired[-1].t)}"


def _motives(analysis: Analysis, everything: bool) -> Iterator[str]:
    motives = analysis.summary.motives
    if not motives:
        return
    yield "Motives, the most salient first"
    for motive in motives[: None if everything else MOTIVES_SHOWN]:
        appearances = analysis.appearances(motive)
        size = counted(len(analysis.tune(motive, appearances[0])), "note")
        times = counted(len(appearances), "time")
        yield f"\n  {motive_title(motive.id, motive.name)}: {size}, heard {times}"
        for appearance in appearances[: None if everything else APPEARANCES_SHOWN]:
            names, remarks = analysis.opening(motive, appearance), analysis.remarks(appearance)
            yield f"  {clock(appearance.start):>9}  {names:<34}  {remarks}".rstrip()
        if not everything and len(appearances) > APPEARANCES_SHOWN:
            more = len(appearances) - APPEARANCES_SHOWN
            yield f"    and {more} more, until {clock(appearances[-1].start)}"
    if not everything and len(motives) > MOTIVES_SHOWN:
        yield f"\n  and {counted(len(motives) - MOTIVES_SHOWN, 'more motive')}; --all lists them"


def _ostinatos(analysis: Analysis, everything: bool) -> Iterator[str]:
    ended = [e for e in analysis.events if type(e) is events.Cycle and e.phase == "ended"]
    longest = sorted(ended, key=lambda cycle: -cycle.period * cycle.rounds)
    shown = longest[: None if everything else OSTINATOS_SHOWN]
    if shown:
        yield "Ostinatos" + ("" if len(shown) == len(ended) else f", the longest of {len(ended)}")
    for cycle in sorted(shown, key=lambda cycle: cycle.t):
        size = f"{counted(cycle.rounds, 'round')} of {cycle_size(cycle)}"
        start = cycle.t - cycle.seconds
        names = " ".join(cycle.chords) or analysis.spell(cycle.notes, cycle.channel, start, 8)
        yield f"  until {clock(cycle.t)}: {_by(analysis, cycle.channel, size)}  {names}".rstrip()


def _phrases(analysis: Analysis, everything: bool) -> Iterator[str]:
    for number, ((channel, line), phrases) in enumerate(analysis.phrases.items()):
        title = _by(analysis, channel, "Phrases")
        yield ("\n" if number else "") + title + (f", voice {line + 1}" if line else "")
        times = [f"{clock(phrase[0].onset):>9}" for phrase in phrases]
        if everything or len(phrases) <= PHRASES_SPELT_OUT:
            for time, phrase in zip(times, phrases, strict=True):
                notes = tuple((note.onset, note.pitch) for note in phrase)
                yield f"  {time}  {analysis.spell(notes, channel, phrase[0].onset, PHRASE_NOTES)}"
        else:
            yield from _lines(times, TIMES_A_LINE)


def _by(analysis: Analysis, channel: int, what: str) -> str:
    return ", ".join(filter(None, [what, analysis.player(channel)]))
