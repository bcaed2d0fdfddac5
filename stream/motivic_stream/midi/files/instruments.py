"""Tells apart the instruments that share a channel in a file, by their ports and programs."""

from collections.abc import Iterable
from dataclasses import replace

from motivic import midi
from motivic_stream.midi.files.tracks import Track
from motivic_stream.midi.seating import Seating, on_channel


def separated(tracks: list[Track]) -> list[Track]:
    """A track with no program of its own, such as a piano's left hand, is the one before's."""
    parts = [first_programs(track.messages) for track in tracks]
    players: dict[tuple[bytes, int], list[int | None]] = {}
    for track, programs in zip(tracks, parts, strict=True):
        for channel, program in programs.items():
            known = players.setdefault((track.port, channel), [])
            if known == [None]:
                known.clear()
            if program not in known and (program is not None or not known):
                known.append(program)
    if sum(map(len, players.values())) == len({channel for _, channel in players}):
        return tracks

    seating = Seating()
    for (port, channel), known in players.items():
        if not seating.is_taken(channel):
            seating.seat((port, known[0]), channel)
    latest = {place: known[0] for place, known in players.items()}
    moved = []
    for track, programs in zip(tracks, parts, strict=True):
        seats = {}
        for (port, channel), known in players.items():
            if port == track.port:
                if programs.get(channel) is not None:
                    latest[port, channel] = programs[channel]
                # A track of controllers alone serves every player of its channel.
                served = [latest[port, channel]] if channel in programs else known
                seats[channel] = [seating.seat((port, program), channel) for program in served]
        moved.append(replace(track, messages=_reseated(track, seats)))
    return moved


def first_programs(messages: Iterable[tuple[float, bytes]]) -> dict[int, int | None]:
    """For each channel that is played on, the program that was chosen by its first note."""
    chosen: dict[int, int] = {}
    playing: dict[int, int | None] = {}
    for _, message in messages:
        if message[0] & 0xF0 == midi.PROGRAM:
            chosen[message[0] & 0xF] = message[1]
        elif message[0] & 0xF not in playing and midi.is_note_on(message):
            playing[message[0] & 0xF] = chosen.get(message[0] & 0xF)
    return playing


def _reseated(track: Track, seats: dict[int, list[int]]) -> list[tuple[int, bytes]]:
    messages = []
    for tick, message in track.messages:
        if message[0] >= midi.SYSEX:
            messages.append((tick, message))
        else:
            channels = dict.fromkeys(seats.get(message[0] & 0xF, [message[0] & 0xF]))
            messages += [(tick, on_channel(channel, message)) for channel in channels]
    return messages
