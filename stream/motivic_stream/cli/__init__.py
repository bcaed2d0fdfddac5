"""The command line: `parser` lists the commands, and each is a module beside it.

They share `options`, `configuring`, `reading` and `running`; `analyze` runs a `file_analysis`.
"""

from motivic_stream.cli.parser import main

__all__ = ["main"]
