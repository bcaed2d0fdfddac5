"""Notes, times and variations in a musician's words. Middle C is C4."""

from collections.abc import Sequence

from motivic import pads
from motivic.events import Cycle, Key, Variation
from motivic.tonality import C_MAJOR, Tonality
from motivic_stream.text import printable

_PAD_NAMES = {
    pitch: name
    for name, pitches in {
        "kick": pads.KICKS,
        "snare": pads.SNARES,
        "clap": (39,),
        "tom": pads.TOMS,
        "hi-hat": (42, 46, *pads.HI_HAT_PEDAL),
        "crash": pads.CRASHES,
        "ride": (51,),
    }.items()
    for pitch in pitches
}
PADS = _PAD_NAMES | {zone: _PAD_NAMES[pad] for zone, pad in pads.ZONES.items()}
"""An edge, a rim or a bell has the name of its pad."""
INTERVALS = (
    *("a semitone", "a tone", "a minor third", "a major third", "a fourth", "a tritone"),
    *("a fifth", "a minor sixth", "a major sixth", "a minor seventh", "a major seventh"),
    "an octave",
)
NOTICEABLE_TEMPO = 1.15


def note_names(pitches: Sequence[int], key: Tonality, drum: bool = False, limit: int = 16) -> str:
    if drum:
        names = [PADS.get(pitch, f"pad-{pitch}") for pitch in pitches[:limit]]
    else:
        names = [key.spell(pitch) + str(key.octave(pitch)) for pitch in pitches[:limit]]
    return " ".join(names) + (" ..." if len(pitches) > limit else "")


def tonality(key: Key | None) -> Tonality:
    return Tonality(key.tonic, key.mode == "minor") if key else C_MAJOR


def cycle_size(cycle: Cycle) -> str:
    return counted(cycle.period, "chord" if cycle.chords else "note")


def clock(seconds: float) -> str:
    """Such as 3:07.5, or 1:03:07.5."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}:{minutes:02}" if hours else str(minutes)) + f":{tenths / 10:04.1f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def motive_title(id: int, name: str | None) -> str:
    return f"Motive {id}" + (f' "{printable(name)}"' if name else "")


def section_title(id: int, name: str | None) -> str:
    return f"Section {id}" + (f' "{printable(name)}"' if name else "")


def letters(number: int) -> str:
    """A for 0, and after Z, AA."""
    return (letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def changes(variation: Variation) -> str:
    """How an occurrence differs from the first; empty if it hardly does."""
    words = []
    if size := abs(variation.transposition):
        interval = INTERVALS[size - 1] if size <= len(INTERVALS) else f"{size} semitones"
        words.append(f"{'up' if variation.transposition > 0 else 'down'} {interval}")
    if variation.tempo >= NOTICEABLE_TEMPO:
        words.append("faster")
    elif variation.tempo <= 1 / NOTICEABLE_TEMPO:
        words.append("slower")
    if added := variation.ornament:
        words.append(f"{counted(abs(added), 'note')} {'added' if added > 0 else 'left out'}")
    elif variation.similarity < 1:
        words.append("varied")
    return ", ".join(words)
