"""Hands events and state to every output, and keeps one's failure from the others."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence

from motivic import Event
from motivic_stream.complaints import Complaints
from motivic_stream.outputs import Output
from motivic_stream.state import State

log = logging.getLogger(__name__)


class Fanout:
    def __init__(self, outputs: list[Output]) -> None:
        self.outputs = outputs
        self._faults = Complaints(log)

    @property
    def dropped(self) -> Counter[str]:
        return sum((output.dropped for output in self.outputs), Counter[str]())

    def send(self, events: Sequence[Event]) -> None:
        self._tell(lambda output: output.send(events))

    def retain(self, source: str, state: State) -> None:
        self._tell(lambda output: output.retain(source, state))

    def _tell(self, news: Callable[[Output], None]) -> None:
        for output in self.outputs:
            try:
                news(output)
            except Exception as error:
                output.dropped["output_failures"] += 1
                self._faults.warn(f"the {type(output).__name__} output failed: {error!r}")
