"""Motivic's input and output: sources, the live loop, outputs and the command line.

A note's way from port to topic:

    sources/port -> sources/inlet -> live/performer -> live/hub -> outputs/mqtt -> mqtt/publisher
"""

from typing import TYPE_CHECKING

from motivic_stream.errors import MotivicError

__all__ = ["MotivicError", "subscribe"]

if TYPE_CHECKING:
    from motivic_stream.client import subscribe
else:

    def __getattr__(name):
        # Every command imports this package, and most need neither asyncio nor MQTT.
        if name != "subscribe":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from motivic_stream.client import subscribe

        return subscribe
