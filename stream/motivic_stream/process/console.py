"""The standard streams, made to behave alike on every system, even if they were closed."""

import io
import os
import sys

if sys.platform == "win32":
    from motivic_stream.process.windows import allow_escape_codes

    ENCODING = "utf-8"
    """As the console has. A pipe or file would get a code page that lacks most letters."""
else:
    allow_escape_codes, ENCODING = os.isatty, None


def prepare_streams() -> None:
    # In this order each takes its own descriptor, which the next file or socket would get.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, null := open(os.devnull, mode))  # noqa: PTH123, SIM115
            os.set_inheritable(null.fileno(), True)
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=ENCODING, errors=errors)


def can_redraw(descriptor: int) -> bool:
    """Whether it is a terminal that obeys escape codes."""
    return os.environ.get("TERM") != "dumb" and allow_escape_codes(descriptor)


def write_fully(descriptor: int, text: str) -> None:
    """Not through sys.stdout or sys.stderr: a write stuck there would hold its lock at exit."""
    data = text.encode(sys.stdout.encoding, "replace")
    # Unlike os.write, this knows that a Windows console takes letters and not bytes.
    with open(descriptor, "wb", buffering=0, closefd=False) as raw:
        while data:
            if (written := raw.write(data)) is None:
                raise BlockingIOError
            data = data[written:]
