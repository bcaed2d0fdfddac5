"""Small helpers for writing MIDI in tests, and for playing it to the first stages alone."""

from collections import Counter

from motivic import Config
from motivic.lines import Lines, LineSettings
from motivic.notes import NoteSettings
from motivic.pipeline import Pipeline
from motivic.stage import Stage


def on(pitch, velocity=80, channel=1):
    return (0x8F + channel, pitch, velocity)


def off(pitch, channel=1):
    return (0x7F + channel, pitch, 0)


def control(number, value, channel=1):
    return (0xAF + channel, number, value)


class Rig(Stage):
    """A keyboard and its lines, with no later stage."""

    def __init__(self, notes=None, lines=None, before=(), **system):
        self.events, self.moments, self.heard, self.dropped = [], [], [], Counter()
        config = Config(notes=notes or NoteSettings(), lines=lines or LineSettings())
        stages = *before, Lines(config.lines, self.events.append), self
        self.pipeline = Pipeline(config, stages, self.events.append, self.dropped, **system)
        self.keyboard = self.pipeline.keyboard

    def play(self, timed, until=1e9):
        for t, message in sorted(timed, key=lambda pair: pair[0]):
            self.pipeline.feed(message, t)
        self.pipeline.advance(until)
        return self

    def line(self, number):
        return [note.pitch for note in self.heard if note.line == number]

    def hear(self, moment):
        self.moments.append(moment)
        self.heard += moment.notes
