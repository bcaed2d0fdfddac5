"""The least that could be done: each note from a JACK port to MQTT, with the same libraries."""

import asyncio
import signal
import socket
import sys

import aiomqtt

from motivic_stream.midi.binding import Client


async def relay(port):
    loop, notes = asyncio.get_running_loop(), asyncio.Queue()
    loop.add_signal_handler(signal.SIGTERM, notes.put_nowait, None)
    midi = Client("in", "jack", "Relay")
    midi.open(0, "in")
    midi.listen(lambda message, _: loop.call_soon_threadsafe(notes.put_nowait, message))
    no_delay = [(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)]
    async with aiomqtt.Client("127.0.0.1", port, socket_options=no_delay) as client:
        while message := await notes.get():
            if message[0] & 0xF0 == 0x90 and message[2]:
                await client.publish("motivic/relay/note", b'{"pitch":%d}' % message[1])
    midi.stop_listening()
    midi.delete()


if __name__ == "__main__":
    asyncio.run(relay(int(sys.argv[1])))
