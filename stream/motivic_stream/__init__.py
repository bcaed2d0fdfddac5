"""Motivic's input and output: sources, the live loop, outputs and the command line.

A note's way from port to topic:

    sources/port -> sources/inlet -> live/performer -> live/hub -> outputs/mqtt -> mqtt/publisher

A file's way, in `analyze`:

    midi/files -> cli/file_analysis -> reports
"""

from motivic_stream.errors import MotivicError
lazy from motivic_stream.client import subscribe  # most commands need neither asyncio nor MQTT
lazy from motivic_stream.plugins.context import Context

__all__ = ["Context", "MotivicError", "subscribe"]
