"""The command line: `parser` lists the commands, and each is a module beside it."""

from motivic_stream.cli.parser import main

__all__ = ["main"]
