"""Motivic's analysis: MIDI messages in, events out, with no I/O and no clock.

A note flows in this order, as the table in `analyzer.py` lists:

    notes -> presence -> follow -> rhythm -> harmony -> lines -> phrases -> miner -> ostinatos
          -> motives -> form -> levels -> cues
"""

from motivic import events
from motivic.analyzer import Analyzer
from motivic.config import Config
from motivic.events import Event
from motivic.summary import Collector

__all__ = ["Analyzer", "Collector", "Config", "Event", "events"]
