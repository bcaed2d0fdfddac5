"""Writes the log from a thread, so that a paused terminal or frozen SSH link stops no cue."""

import logging
import os
import sys
from contextlib import suppress
from typing import Self

from motivic_stream.outputs.terminal import FLUSH_SECONDS, MAX_WAITING
from motivic_stream.outputs.worker import Worker
from motivic_stream.process.console import write_fully


class LogWriter(Worker[str]):
    """While it is open, it stands in for standard error in the log's handlers."""

    def __init__(self) -> None:
        super().__init__("log", limit=MAX_WAITING, grace=FLUSH_SECONDS)
        self._handlers = [
            handler
            for handler in logging.root.handlers
            if isinstance(handler, logging.StreamHandler) and handler.stream is sys.stderr
        ]

    async def __aenter__(self) -> Self:
        self._descriptor = os.dup(2)  # which is not muted when a MIDI driver is
        for handler in self._handlers:
            handler.setStream(self)
        return await super().__aenter__()

    async def __aexit__(self, *error: object) -> None:
        try:
            await super().__aexit__(*error)
        finally:
            for handler in self._handlers:
                handler.setStream(sys.stderr)

    def write(self, text: str) -> None:
        self._put(text)

    def _work(self) -> None:
        while not self._finished:
            with suppress(OSError):
                write_fully(self._descriptor, "".join(self._take()))
        os.close(self._descriptor)
