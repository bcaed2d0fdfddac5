"""Where events go. A new output is one subclass of `Output`."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

from motivic import Event
from motivic_stream.requests import Obey
from motivic_stream.state import State


class Output:
    """Open inside `async with`; leaving it flushes what is queued.

    The live loop calls `send` and `retain` between notes, so neither may block or raise.
    """

    def __init__(self) -> None:
        self.dropped: Counter[str] = Counter()
        """What this output shed, by cause, for the health report."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        pass

    def add_source(self, source: str, obey: Obey) -> None:
        """A source has begun. Its state and its events follow."""

    async def remove_source(self, source: str) -> None:
        """A source has ended, while others go on."""

    def send(self, events: Sequence[Event]) -> None:
        """Take one source's next events."""
        raise NotImplementedError

    def retain(self, source: str, state: State) -> None:
        """Take a source's new state."""
