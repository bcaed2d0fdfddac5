"""Labelled pieces, in the format of `training.corpus`, played to the analyzer."""

from motivic import Analyzer, Collector
from motivic_stream.midi.files import read_midi
from training.corpus import messages, name, perform, read_notes, read_set

__all__ = ["analyse", "analyse_file", "messages", "name", "perform", "read_notes", "read_set"]


def analyse(notes, config=None):
    """Every event of one piece."""
    return _events(messages(notes), config)


def analyse_file(path):
    return _events(read_midi(path), None)


def _events(timed, config):
    analyzer = Analyzer(config, collector=Collector())
    said = [event for t, message in timed for event in analyzer.feed(message, t)]
    return said + analyzer.finish()
