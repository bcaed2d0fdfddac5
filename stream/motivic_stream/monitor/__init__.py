"""The monitor: a `board` of what each source did lately, its `server`, and the `page`."""

from motivic_stream.monitor.server import Monitor

__all__ = ["Monitor"]
