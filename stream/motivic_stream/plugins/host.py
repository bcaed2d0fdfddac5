"""Calls one plugin's functions, and keeps each source's context up to date for them."""

import asyncio
import inspect
import traceback
from collections.abc import Awaitable, Callable
from pathlib import Path

import msgspec

from motivic import Event, events
from motivic.catalog import Catalog
from motivic_stream.plugins.calls import Link
from motivic_stream.plugins.context import Context
from motivic_stream.plugins.loading import Function, Functions
from motivic_stream.state import Now
from motivic_stream.state.catalogs import after_cue


class Update(msgspec.Struct, frozen=True, tag=True):
    """Whatever has changed of a source's state."""

    source: str
    catalog: Catalog | None = None
    now: Now | None = None


class End(msgspec.Struct, frozen=True, tag=True):
    source: str


News = Event | Update | End
FOR_CONTEXTS: tuple[type[News], ...] = (
    *(Update, End),
    *(events.Beat, events.Key, events.Chord, events.Section, events.Motive, events.Forgotten),
)
"""State comes after the events that change it, so a context goes by those events too."""
NOT_THE_PLUGINS = (str(Path(__file__).parent), str(Path(asyncio.__file__).parent), "<")


class Host:
    """A source starts with the first news of it."""

    def __init__(
        self,
        functions: Functions,
        link: Link,
        runner: asyncio.Runner,
        on_error: Callable[[BaseException], None],
    ) -> None:
        self._functions, self._link = functions, link
        self._runner, self._on_error = runner, on_error
        self._contexts: dict[str, Context] = {}
        self.wanted = functions.wanted + FOR_CONTEXTS * functions.acts

    def take(self, news: News, *, stale: bool = False) -> None:
        """A `stale` event still reaches the context, but not the plugin."""
        if isinstance(news, End):
            if ended := self._contexts.pop(news.source, None):
                self._call(self._functions.on_stop, ended)
            return
        is_new = news.source not in self._contexts
        if is_new:
            self._contexts[news.source] = Context(news.source, self._link)
        context = self._contexts[news.source]
        if self._functions.acts:
            _update(context, news)
        if is_new:
            self._call(self._functions.on_start, context)
        if type(news) in self._functions.wanted and not stale:
            self._call(self._functions.on_event, news, context)

    def end(self) -> None:
        for source in list(self._contexts):
            self.take(End(source))

    def _call(self, function: Function | None, *arguments: object) -> None:
        try:
            if function and inspect.isawaitable(result := function(*arguments)):
                self._runner.run(_wait(result))
        except BaseException as error:
            self._on_error(error)


def describe(error: BaseException) -> str:
    """One line: the error, and the last place in the plugin's own file that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not frame.filename.startswith(NOT_THE_PLUGINS)]
    own = [frame for frame in outside if frame.filename == outside[0].filename]
    where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return " ".join(traceback.format_exception_only(error)[0].split())[:300] + where


def _update(context: Context, news: Event | Update) -> None:
    if not isinstance(news, Update):
        context.catalog = after_cue(context.catalog, news)
    match news:
        case Update(catalog=catalog, now=now):
            context.catalog = catalog or context.catalog
            if now:
                context.section, context.key, context.chord = now.section, now.key, now.chord
                context.bpm = now.bpm
        case events.Beat():
            context.beat, context.bpm = news, news.bpm
        case events.Section():
            context.section = news
        case events.Key():
            context.key = news
        case events.Chord():
            context.chord = news


async def _wait(result: Awaitable[object]) -> None:
    await result
