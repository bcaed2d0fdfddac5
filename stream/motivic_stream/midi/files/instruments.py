"""Tells apart the instruments that share a channel in a file, by their ports and programs."""

from dataclasses import replace

from motivic_stream.midi.channel_map import ChannelMap
from motivic_stream.midi.files.tracks import Track


def separated(tracks: list[Track]) -> list[Track]:
    """A track with no program of its own, such as a piano's left hand, is the one before's."""
    players: dict[tuple[bytes, int], list[int | None]] = {}  # their programs, by port and channel
    for track in tracks:
        for channel, program in track.programs.items():
            known = players.setdefault((track.port, channel), [])
            if known == [None]:
                known.clear()
            if program not in known and (program is not None or not known):
                known.append(program)
    if sum(map(len, players.values())) == len({channel for _, channel in players}):
        return tracks

    channel_map = ChannelMap()
    for (port, channel), known in players.items():
        if not channel_map.is_taken(channel):
            channel_map.assign((port, known[0]), channel)
    latest = {place: known[0] for place, known in players.items()}
    moved = []
    for track in tracks:
        moves = {}
        for (port, channel), known in players.items():
            if port == track.port:
                if track.programs.get(channel) is not None:
                    latest[port, channel] = track.programs[channel]
                # A track of controllers alone serves every player of its channel.
                served = [latest[port, channel]] if channel in track.programs else known
                assigned = [channel_map.assign((port, program), channel) for program in served]
                moves[channel] = list(dict.fromkeys(assigned))
        moved.append(replace(track, moves=moves))
    return moved
