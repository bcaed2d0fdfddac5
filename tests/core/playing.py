"""Small helpers for writing MIDI in tests, and for playing it to the first stages alone."""

from collections import Counter

from motivic.lines import Lines, LineSettings
from motivic.notes import Keyboard, NoteSettings


def on(pitch, velocity=80, channel=1):
    return (0x8F + channel, pitch, velocity)


def off(pitch, channel=1):
    return (0x7F + channel, pitch, 0)


def control(number, value, channel=1):
    return (0xAF + channel, number, value)


class Stage:
    """A keyboard and its lines, with their timers run as the analyzer runs them."""

    def __init__(self, notes=None, lines=None):
        self.events, self.heard, self.dropped = [], [], Counter()
        self.lines = Lines(lines or LineSettings(), self.events.append, self._hear, self.dropped)
        self.keyboard = Keyboard(
            notes or NoteSettings(), self.lines.strike, self.lines.release, self.dropped
        )

    def play(self, timed, until=1e9):
        for t, message in sorted(timed, key=lambda pair: pair[0]):
            self._run_timers(t)
            self.keyboard.feed(message, t)
        self._run_timers(until)
        return self

    def line(self, number):
        return [note.pitch for note in self.heard if note.line == number]

    def _hear(self, note, t):
        self.heard.append(note)

    def _run_timers(self, t):
        while (stage := min(self.lines, self.keyboard, key=lambda s: s.deadline)).deadline <= t:
            stage.fire(stage.deadline)
