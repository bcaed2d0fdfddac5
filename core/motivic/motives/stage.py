"""The motive stage: for each player, recognises known motives, and then looks for new ones."""

from collections.abc import Iterator
from itertools import product
from math import inf

from motivic import entries
from motivic.commands import Command, Forget, Merge, Mute, Name, Teach
from motivic.events import Emit
from motivic.miner import Memory
from motivic.moment import Moment
from motivic.motives.announcer import Announcer
from motivic.motives.cells import cell_of, ended_pattern
from motivic.motives.discovery import Discovery
from motivic.motives.incipits import Incipits
from motivic.motives.lesson import lesson
from motivic.motives.library import Library
from motivic.motives.motive import Motive
from motivic.motives.novelty import twins
from motivic.motives.player import Ensemble, Find, Player
from motivic.motives.recognition import Recognition
from motivic.motives.returns import Returns
from motivic.motives.scan import scan
from motivic.motives.settings import MotiveSettings
from motivic.note import Note
from motivic.stage import Stage


class Motives(Stage):
    def __init__(
        self, settings: MotiveSettings, memory: Memory, library: Library, emit: Emit
    ) -> None:
        self._settings, self._memory, self._library = settings, memory, library
        self._emit = emit
        self._ensemble = Ensemble(self._under_way)
        self._players = self._ensemble.players
        self._recognitions: dict[int, Recognition] = {}
        self._proposers: dict[int, tuple[Incipits, Returns]] = {}
        """Each by channel."""
        self._timed: list[Recognition | Returns] = []
        self._announcer = Announcer(self._ensemble, library, emit)
        self._discovery = Discovery(
            settings, self._ensemble, library, self._announcer, self._forget
        )

    def strike(self, note: Note, t: float) -> None:
        player = self._players.get(note.channel)
        if player and player.drum == note.drum and not note.doubtful:
            self._recognitions[note.channel].strike(note, t)

    def hear(self, moment: Moment) -> None:
        if not self._settings.enabled:
            return
        channel, t = moment.notes[0].channel, moment.t
        player, drum = self._players.get(channel), moment.notes[0].drum
        if not player or player.drum != drum:
            player = self._add_player(channel, drum, t)
        stroke = player.hear(moment)
        self._library.tick()
        self._recognitions[channel].hear(stroke, t)
        if not self._library.frozen:
            for proposer in self._proposers[channel]:
                proposer.hear(stroke, t)
            for line in dict.fromkeys(moment.patterns.values()):
                pattern = ended_pattern(self._memory, line)
                if pattern and (cell := cell_of(pattern, self._players)):
                    self._discovery.consider(cell, t)
        self.deadline = min([timed.deadline for timed in self._timed])

    def fire(self, t: float) -> None:
        for timed in self._timed:
            if timed.deadline <= t:
                timed.fire(t)
        self.deadline = min([timed.deadline for timed in self._timed], default=inf)

    def obey(self, command: Command, t: float) -> None:
        library = self._library
        match command:
            case Name(of="motive") | Mute(of="motive"):
                library.edit(command)
            case Merge(of="motive"):
                self._merge(command, t)
            case Forget(of="motive"):
                motive = entries.find(library.by_id, command)
                self._forget(entries.with_merged(library.by_id, motive), t, None)
            case Teach():
                motive = lesson(command, self._players)
                library.add_named(motive, command.name)
                motive.count = self.claim_past(motive, t)

    def claim_past(self, motive: Motive, t: float, newer_than: int = 0) -> int:
        """Mark and count the remembered occurrences of a motive that a request has brought in.

        Otherwise it would be discovered anew. If it has been already, it replaces that twin,
        provided that its id is `newer_than` this one.
        """
        matches = scan(motive, [], self._players.values(), variants=self._settings.variants)
        if not self._library.frozen:
            alike = twins(self._ensemble, motive, matches)
            self._forget([twin for twin in alike if twin.id > newer_than], t, motive)
        for match in matches:
            self._players[match.channel].mark(motive, match)
        return len(matches)

    def close(self, t: float) -> None:
        for recognition in self._recognitions.values():
            recognition.close(t)

    def _add_player(self, channel: int, drum: bool, t: float) -> Player:
        """A channel that becomes a drum part, or stops being one, is another player."""
        if channel in self._recognitions:
            self._recognitions[channel].close(t)
            self._timed.remove(self._recognitions[channel])
            self._timed.remove(self._proposers[channel][1])
        player, variants = Player(drum=drum), self._settings.variants
        recognition = Recognition(player, self._library, self._announcer, variants=variants)
        returns = Returns(player, self._players, self._discovery.consider, variants=variants)
        incipits = Incipits(player, self._discovery.consider, variants=variants)
        self._players[channel] = player
        self._recognitions[channel], self._proposers[channel] = recognition, (incipits, returns)
        self._timed += recognition, returns
        return player

    def _under_way(self, channel: int, start: float, end: float) -> Iterator[Find]:
        return self._recognitions[channel].under_way(start, end)

    def _merge(self, command: Merge, t: float) -> None:
        motive = entries.find(self._library.by_id, command)
        moved, was_cued = entries.with_merged(self._library.by_id, motive), not motive.into
        self._library.edit(command)
        self._give_up(moved, t)
        if was_cued and motive.into:
            self._emit(motive.forgotten(t, motive.into))

    def _give_up(self, motives: list[Motive], t: float) -> None:
        for motive, recognition in product(motives, self._recognitions.values()):
            recognition.close(t, only=motive)

    def _forget(self, motives: list[Motive], t: float, into: Motive | None) -> None:
        self._give_up(motives, t)
        for motive, player in product(motives, self._players.values()):
            player.unmark(motive)
        self._library.forget(motives, t, into)
