"""The piece that `motivic demo` plays."""

from motivic_stream.demo.player import messages

__all__ = ["messages"]
