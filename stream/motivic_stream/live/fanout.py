"""Hands events and state to every output, and keeps one's failure from the others."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence

from motivic import Event
from motivic_stream.outputs import Output
from motivic_stream.process.throttled_log import ThrottledLog
from motivic_stream.state import State

log = logging.getLogger(__name__)


class Fanout:
    def __init__(self, outputs: list[Output]) -> None:
        self.outputs = outputs
        self._faults = ThrottledLog(log)

    @property
    def dropped(self) -> Counter[str]:
        return sum((output.dropped for output in self.outputs), Counter[str]())

    def send(self, events: Sequence[Event]) -> None:
        self._for_each(lambda output: output.send(events))

    def retain(self, source: str, state: State) -> None:
        self._for_each(lambda output: output.retain(source, state))

    def _for_each(self, deliver: Callable[[Output], None]) -> None:
        for output in self.outputs:
            try:
                deliver(output)
            except Exception as error:
                output.dropped["output_failures"] += 1
                self._faults.warn(f"the {type(output).__name__} output failed: {error!r}")
