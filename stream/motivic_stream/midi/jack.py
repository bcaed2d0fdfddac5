"""Asks JACK two things that RtMidi cannot: whether the server lives, and a cable is still in.

After its server ends, an RtMidi client lists the old ports for ever, and hears nothing.
"""

import ctypes
from ctypes import c_char_p, c_int, c_void_p
from functools import cache

_NO_START_SERVER = 1
_SHUTDOWN_CALLBACK = ctypes.CFUNCTYPE(None, c_void_p)


@cache
def load_library() -> ctypes.CDLL:
    """The system's own, for all that is loaded later. Raises OSError if JACK is not installed.

    RtMidi's wheel brings a copy, which may speak another protocol than the server does.
    """
    jack = ctypes.CDLL("libjack.so.0", ctypes.RTLD_GLOBAL)
    jack.jack_client_open.restype = jack.jack_port_by_name.restype = c_void_p
    jack.jack_client_open.argtypes = (c_char_p, c_int, c_void_p)
    return jack


class JackWatch:
    """A client that is never activated, so it costs nothing in JACK's cycle."""

    def __init__(self) -> None:
        self._jack = jack = load_library()
        self._client = c_void_p(jack.jack_client_open(b"Motivic watch", _NO_START_SERVER, None))
        self.alive = bool(self._client)
        self._callback = _SHUTDOWN_CALLBACK(lambda _: setattr(self, "alive", False))
        if self._client:
            jack.jack_on_shutdown(self._client, self._callback, None)

    def is_connected(self, port: str) -> bool:
        """False for a port that has left and come back since it was opened."""
        found = c_void_p(self._jack.jack_port_by_name(self._client, port.encode()))
        return bool(found and self._jack.jack_port_connected(found))

    def close(self) -> None:
        if self._client:
            self._jack.jack_client_close(self._client)
