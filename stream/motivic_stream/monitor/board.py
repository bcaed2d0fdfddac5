"""What each source did lately. Pages read it at their own pace, so a stalled one costs nothing."""

import math
import time
from collections import deque
from collections.abc import Sequence
from itertools import islice
from typing import Literal

import msgspec
from msgspec.json import encode

from motivic import Event
from motivic.events import Section
from motivic_stream.requests import Obey
from motivic_stream.state.form import FormSoFar

MAX_SOURCES = 128
"""Past this, the source that has been quiet for longest leaves the board."""
HISTORY_BYTES = 1_000_000
"""Of events for each source: about half a minute of the densest piano music."""
FOLLOW_AFTER_SECONDS = 10.0
"""A page with no source chosen moves to one that is playing, once its own is this quiet."""
SILENT_SECONDS = 13.0
"""A source on a broker reports its health at least every 10 s, whatever its retained status."""
FORM_STATEMENTS = 200

type Status = Literal["online", "offline", "silent", "unknown"]


class Feed:
    """One source's latest events and its state, as JSON."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.status: Status = "online"
        self.obey: Obey | None = None
        self.heard_at = time.perf_counter()
        """When anything last came from it."""
        self.state: dict[str, msgspec.Raw] = {}
        self.played_at = -math.inf
        self.total = 0
        """Events ever added, which is the place of the next one."""
        self._events: deque[bytes] = deque()
        self._bytes = 0
        self._run, self._form = "", FormSoFar(FORM_STATEMENTS)

    def add(self, events: Sequence[Event]) -> None:
        for data in map(encode, events):
            self._events.append(data)
            self._bytes += len(data)
        self.total += len(events)
        for event in events:
            if event.run != self._run or type(event) is Section:
                self._add_to_form(event)
        self.played_at = time.perf_counter()
        while self._bytes > HISTORY_BYTES:
            self._bytes -= len(self._events.popleft())

    def has(self, place: int) -> bool:
        return self.total - place <= len(self._events)

    def since(self, place: int) -> list[msgspec.Raw]:
        newest_first = islice(reversed(self._events), self.total - place)
        return [msgspec.Raw(data) for data in newest_first][::-1]

    def _add_to_form(self, event: Event) -> None:
        """The form is kept as state, since a page needs it from further back than the events."""
        if event.run != self._run:
            self._run, self._form = event.run, FormSoFar(FORM_STATEMENTS)
        if type(event) is Section:
            self._form.add(event)
        statements = [{"id": each.id, "start": start} for start, each in self._form.statements()]
        self.state["form"] = msgspec.Raw(encode(statements))


class Board:
    def __init__(self, *, read_only: bool = False) -> None:
        self.read_only = read_only
        self.feeds: dict[str, Feed] = {}
        self.broker_connected: bool | None = None
        """Whether the monitor has its broker; None if it is fed directly."""

    def feed(self, name: str) -> Feed:
        """That of a source that has just been heard from."""
        if name not in self.feeds:
            if len(self.feeds) == MAX_SOURCES:
                del self.feeds[min(self.feeds.values(), key=lambda feed: feed.played_at).name]
            self.feeds[name] = Feed(name)
        self.feeds[name].heard_at = time.perf_counter()
        return self.feeds[name]

    def status(self, feed: Feed) -> Status:
        quiet = time.perf_counter() - feed.heard_at > SILENT_SECONDS
        through_broker = self.broker_connected is not None
        return "silent" if feed.status == "online" and through_broker and quiet else feed.status


class Frame(msgspec.Struct, kw_only=True):
    """One message to a page."""

    source: str | None
    sources: dict[str, Status]
    broker_connected: bool | None
    read_only: bool
    fresh: bool = False
    """The events do not follow on from the last frame's, so the page starts over."""
    age: float = 0.0
    """Seconds since the last of the events came."""
    events: list[msgspec.Raw] = []
    state: dict[str, msgspec.Raw] = {}


class Reader:
    """One page's place on the board."""

    def __init__(self, board: Board, chosen: str | None) -> None:
        self._board, self._chosen = board, chosen
        self._feed: Feed | None = None
        self._place = 0
        self._state: dict[str, msgspec.Raw] = {}
        self._no_news: Frame | None = None

    def read(self, *, even_if_empty: bool = False) -> Frame | None:
        """All that is new since the last call, if anything is."""
        feed, board = self._choose(), self._board
        frame = Frame(
            source=feed.name if feed else self._chosen,
            sources={name: board.status(other) for name, other in board.feeds.items()},
            broker_connected=board.broker_connected,
            read_only=board.read_only,
        )
        no_news, self._no_news = self._no_news, msgspec.structs.replace(frame)
        if feed is not self._feed or no_news is None or (feed and not feed.has(self._place)):
            frame.fresh, self._feed, self._place, self._state = True, feed, 0, {}
        if feed:
            frame.events = feed.since(self._place)
            frame.age = time.perf_counter() - feed.played_at if frame.events else 0.0
            frame.state = {k: v for k, v in feed.state.items() if self._state.get(k) is not v}
            self._place, self._state = feed.total, feed.state.copy()
        return None if frame == no_news and not even_if_empty else frame

    def _choose(self) -> Feed | None:
        feeds, feed = self._board.feeds, self._feed
        if self._chosen is not None:
            return feeds.get(self._chosen)
        online = [each for each in feeds.values() if self._board.status(each) == "online"]
        if feed in online and time.perf_counter() - feed.played_at < FOLLOW_AFTER_SECONDS:
            return feed
        return max(online or feeds.values(), key=lambda each: each.played_at, default=None)
