"""Plugins tried on files: in this process, in step with the analysis, with no port or network."""

import asyncio
import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, redirect_stdout
from functools import partial
from typing import Self

from msgspec.structs import replace

from motivic import Analyzer, Event
from motivic.tonality import C_MAJOR
from motivic_stream.errors import MotivicError
from motivic_stream.plugins.calls import Call, Play, Publish, Send, StopPlaying, topic_of
from motivic_stream.plugins.host import Host, Update, describe
from motivic_stream.plugins.loading import load, name_of
from motivic_stream.process.throttled_log import ThrottledLog
from motivic_stream.state import Now
from motivic_stream.wording import clock, note_names

log = logging.getLogger(__name__)

LONGEST_CHAIN = 100
"""Rounds of events, each set off by a plugin's commands for the round before."""


class Trial:
    """What they play and publish is logged. With `keep_stdout`, what they print goes to stderr."""

    def __init__(self, specs: Sequence[str], *, keep_stdout: bool) -> None:
        self._specs, self._printed = specs, sys.stderr if keep_stdout else sys.stdout
        self._hosts: list[Host] = []
        self._stack = ExitStack()
        self._analyzer, self._t, self._finished = Analyzer(), 0.0, False
        self._triggered: list[Event] = []
        self._revision: int | None = None
        self.failed = False

    def __enter__(self) -> Self:
        runner = self._stack.enter_context(asyncio.Runner())
        for spec in self._specs:
            try:
                with redirect_stdout(self._printed):
                    functions = load(spec)
            except (MotivicError, SyntaxError) as error:
                raise MotivicError(f"cannot load the plugin {spec}: {error}") from None
            except (Exception, SystemExit) as error:
                raise MotivicError(f"cannot load the plugin {spec}: {describe(error)}") from None
            link = partial(self._carry_out, name_of(spec))
            on_error = partial(self._report, spec, ThrottledLog(log))
            self._hosts.append(Host(functions, link, runner, on_error))
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def play(
        self, analyzer: Analyzer, messages: Iterable[tuple[float, Sequence[int]]]
    ) -> Iterator[list[Event]]:
        """The events up to each message, and then the last. Timers fire at their own times."""
        self._analyzer, self._t, self._finished, self._revision = analyzer, 0.0, False, None
        try:
            events = self._deliver([], 0.0)
            for t, message in messages:
                while (deadline := analyzer.next_deadline()) is not None and deadline <= t:
                    events += self._deliver(analyzer.advance(deadline), deadline)
                yield events + self._deliver(analyzer.feed(message, t), t)
                events = []
            self._finished = True
            yield events + self._deliver(analyzer.finish(), self._t)
        finally:
            self._finished = True
            with redirect_stdout(self._printed):
                for host in self._hosts:
                    host.end()

    def _deliver(self, events: list[Event], t: float) -> list[Event]:
        """Returns the events, and those that the plugins' commands set off."""
        delivered, self._t = [], max(self._t, t)
        with redirect_stdout(self._printed):
            for _ in range(LONGEST_CHAIN):
                for news in [*events, self._update()]:
                    self._t = self._t if isinstance(news, Update) else max(self._t, news.t)
                    for host in self._hosts:
                        if type(news) in host.wanted:
                            host.take(news)
                delivered += events
                events, self._triggered = self._triggered, []
                if not events:
                    break
        return delivered + events

    def _update(self) -> Update:
        analyzer = self._analyzer
        update = Update(analyzer.source, now=Now.of(analyzer))
        if self._revision != analyzer.catalog_revision:
            self._revision = analyzer.catalog_revision
            return replace(update, catalog=analyzer.catalog())
        return update

    def _carry_out(self, name: str, call: Call) -> float:
        match call:
            case Play():
                pitch = note_names([call.pitch], C_MAJOR)
                at = self._t if call.at is None else max(0.0, call.at)
                log.info("%s %s plays %s for %.2f s", clock(at), name, pitch, call.length)
            case StopPlaying():
                log.info("%s %s stops playing", clock(self._t), name)
            case Publish():
                text = call.payload.decode(errors="replace")
                log.info("%s %s %s", clock(self._t), topic_of(call, name), text)
            case Send() if not self._finished:
                self._triggered += self._analyzer.obey(call.command.unpack(), self._t)
        return self._t

    def _report(self, spec: str, warnings: ThrottledLog, error: BaseException) -> None:
        if isinstance(error, KeyboardInterrupt):
            raise error
        self.failed = True
        warnings.warn(f"plugin {spec} raised {describe(error)}")
