"""The least that could be done: each note from a JACK port to MQTT, with the same libraries."""

import asyncio
import signal
import socket
import sys

import aiomqtt
import rtmidi


async def relay(port):
    loop, notes = asyncio.get_running_loop(), asyncio.Queue()
    loop.add_signal_handler(signal.SIGTERM, notes.put_nowait, None)
    midi = rtmidi.MidiIn(rtmidi.API_UNIX_JACK, name="Relay")
    midi.set_callback(lambda event, _: loop.call_soon_threadsafe(notes.put_nowait, event[0]))
    midi.open_port(0)
    no_delay = [(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)]
    async with aiomqtt.Client("127.0.0.1", port, socket_options=no_delay) as client:
        while message := await notes.get():
            if message[0] & 0xF0 == 0x90 and message[2]:
                await client.publish("motivic/relay/note", b'{"pitch":%d}' % message[1])
    midi.delete()


if __name__ == "__main__":
    asyncio.run(relay(int(sys.argv[1])))
