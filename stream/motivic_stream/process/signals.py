"""The ways in which a user or a system asks a program to end."""

import os
import signal
import sys
from collections.abc import Callable
from time import perf_counter

ECHO_SECONDS = 0.25
"""A wrapper may pass one key press on twice."""

if sys.platform == "win32":
    from motivic_stream.process.windows import on_ending as on_hang_up

    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
else:
    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

    def on_hang_up(pid: int, stop: Callable[[], None]) -> None:
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
            signal.signal(signal.SIGHUP, lambda *_: stop())


def on_stop(stop: Callable[[], None]) -> None:
    """Call `stop`, from any thread and maybe often. A second request ends the process at once.

    A hang-up is no request, since a closing terminal and its shell each send one.
    """
    asked: list[float] = []

    def request(number: int, _: object) -> None:
        asked.append(perf_counter())
        if asked[-1] - asked[0] > ECHO_SECONDS:
            os._exit(128 + number)
        stop()

    for number in STOP_SIGNALS:
        signal.signal(number, request)
    on_hang_up(os.getpid(), stop)


def leave_stopping_to(parent: int) -> None:
    """Terminals and systemd signal every process, but a child has its last work still to come."""
    for number in STOP_SIGNALS:
        # The programs that it starts inherit only what is ignored, and must still obey SIGTERM.
        signal.signal(number, signal.SIG_IGN if number != signal.SIGTERM else lambda *_: None)
    on_hang_up(parent, lambda: None)
