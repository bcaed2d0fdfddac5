"""Gives each source a `Device`, on that source's own connection to the broker."""

from collections.abc import Iterable, Sequence

from motivic import Event
from motivic.catalog import Catalog
from motivic.follow import Piece
from motivic_stream.mqtt.settings import HomeAssistantSettings
from motivic_stream.outputs import Output
from motivic_stream.outputs.home_assistant.device import Device
from motivic_stream.outputs.mqtt import Mqtt
from motivic_stream.requests import Obey
from motivic_stream.state import Now, State


class HomeAssistant(Output):
    """Comes after `mqtt` among the outputs."""

    def __init__(
        self, settings: HomeAssistantSettings, mqtt: Mqtt, programme: Iterable[Piece]
    ) -> None:
        super().__init__()
        self._settings, self._mqtt = settings, mqtt
        names = [mark.name for piece in programme for mark in piece.marks if mark.name]
        self._markers = list(dict.fromkeys(names))
        self._devices: dict[str, Device] = {}

    async def __aexit__(self, *error: object) -> None:
        for device in self._devices.values():
            device.close()

    def add_source(self, source: str, obey: Obey) -> None:
        publisher = self._mqtt.publishers[source]
        self._devices[source] = Device(source, publisher, self._settings, self._markers)

    async def remove_source(self, source: str) -> None:
        self._devices.pop(source).close()

    def send(self, events: Sequence[Event]) -> None:
        hear = self._devices[events[0].source].hear
        for event in events:
            hear(event)

    def retain(self, source: str, state: State) -> None:
        match state:
            case Catalog():
                self._devices[source].show_catalog(state)
            case Now():
                self._devices[source].show_now(state)
