"""One source as a device: what its entities are sent, and how often.

Home Assistant's recorder writes a row for each change of each entity. So the tempo and the levels
are rounded, and go out once in an interval at most; what an automation waits for goes out at once.
"""

import asyncio
from collections.abc import Iterable, Sequence

from msgspec.json import encode

from motivic import Event, events
from motivic.catalog import Catalog
from motivic_stream.mqtt.publisher import Publisher
from motivic_stream.mqtt.settings import HomeAssistantSettings
from motivic_stream.outputs.home_assistant.discovery import (
    MARKER,
    MOTIVE_EVENTS,
    STATE,
    device_id,
    discovery,
    entity_topic,
)
from motivic_stream.outputs.home_assistant.levels import MeanLevels
from motivic_stream.state import Now
from motivic_stream.wording import section_title


class Device:
    def __init__(
        self,
        source: str,
        publisher: Publisher,
        settings: HomeAssistantSettings,
        markers: Sequence[str],
    ) -> None:
        self._source, self._publisher, self._settings = source, publisher, settings
        self._markers = markers
        self._motives: list[str] | None = None
        self._now = Now()
        self._levels = MeanLevels()
        self._steady = {"tempo": None, **self._levels.take()}
        self._published = b""
        self._pause: asyncio.TimerHandle | None = None

    def close(self) -> None:
        if self._pause:
            self._pause.cancel()

    def show_catalog(self, catalog: Catalog) -> None:
        self._declare([motive.name for motive in catalog.motives if motive.name], self._markers)

    def show_now(self, now: Now) -> None:
        self._now = now
        self._update_steady()
        self._publish_state()

    def hear(self, event: Event) -> None:
        match event:
            case events.Levels():
                self._levels.add(event)
                self._update_steady()
            case events.Motive(name=str(name)) if event.phase in MOTIVE_EVENTS:
                self._declare([*(self._motives or ()), name], self._markers)
                self._fire(
                    MOTIVE_EVENTS[event.phase],
                    name,
                    count=event.count,
                    transposition=event.variation.transposition,
                    tempo=event.variation.tempo,
                )
            case events.Marker() if event.name:
                if event.name not in self._markers:  # as in a take that is replayed
                    self._declare(self._motives or (), [*self._markers, event.name])
                self._fire(MARKER, event.name, piece=event.piece, number=event.number)

    def _declare(self, motives: Iterable[str], markers: Sequence[str]) -> None:
        """Home Assistant refuses an event whose type it has not been told of."""
        names = sorted(set(motives))
        if names != self._motives or markers is not self._markers:
            self._motives, self._markers = names, markers
            self._publisher.retain(
                f"{self._settings.prefix}/device/{device_id(self._source)}/config",
                encode(discovery(self._source, names, markers)),
            )

    def _fire(self, entity: str, name: str, **attributes: object) -> None:
        payload = encode({"event_type": name, **attributes})
        self._publisher.send(entity_topic(self._source, entity), payload)

    def _update_steady(self) -> None:
        """Unless they changed less than an interval ago, in which case its end does it."""
        if self._pause:
            return
        steady = {"tempo": self._now.bpm and round(self._now.bpm), **self._levels.take()}
        if steady != self._steady:
            self._steady = steady
            self._publish_state()
            loop = asyncio.get_running_loop()
            self._pause = loop.call_later(self._settings.interval, self._end_pause)

    def _end_pause(self) -> None:
        self._pause = None
        self._update_steady()

    def _publish_state(self) -> None:
        key, section = self._now.key, self._now.section
        state = {
            "presence": self._now.present,
            "key": key and key.name,
            "section": section and (section.name or section_title(section.id, None)),
        }
        if (payload := encode(state | self._steady)) != self._published:
            self._published = payload
            self._publisher.retain(entity_topic(self._source, STATE), payload)
