"""Real servers and clients on loopback and free ports, for tests and benchmarks."""

import asyncio
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import paho.mqtt.client as paho

PATIENCE = 60.0
MOTIVIC = [sys.executable, "-m", "motivic_stream"]


def find_program(name):
    """Debian puts Mosquitto in sbin, which is not on an ordinary user's path."""
    return shutil.which(name) or shutil.which(name, path="/usr/sbin:/usr/local/sbin")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, what="the condition", timeout=PATIENCE):
    """Return the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.01)
    return value


async def until(condition, timeout=PATIENCE):
    """As `wait_for`, inside an event loop."""
    async with asyncio.timeout(timeout):
        while not (value := condition()):
            await asyncio.sleep(0.01)
    return value


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Mosquitto:
    """Can be killed, and started again on the same port. `settings` are lines of its config."""

    def __init__(self, folder, settings="allow_anonymous true"):
        self.port = free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.process = None
        self.config = Path(folder, f"mosquitto-{self.port}.conf")
        # Started by root, it would become a user who cannot read the test's files.
        user = "user root" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
        self.config.write_text(
            f"{user}\nset_tcp_nodelay true\nlistener {self.port} 127.0.0.1\n{settings}\n"
        )

    def start(self):
        command = [find_program("mosquitto"), "-c", self.config]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        wait_for(lambda: answers(self.port), "Mosquitto")
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    __enter__ = start

    def __exit__(self, *error):
        self.kill()


class Jack:
    """A JACK server with no sound card. Clients find it through the variables in `env`."""

    def __init__(self):
        self.name = f"motivic{secrets.token_hex(4)}"
        self.env = {"JACK_DEFAULT_SERVER": self.name, "JACK_NO_START_SERVER": "1"}
        self.process = None

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        server = ["jackd", "--no-realtime", "--sync", "-n", self.name]
        self.process = subprocess.Popen([*server, "-d", "dummy", "-r48000", "-p128"], **quiet)
        ready = ["jack_wait", "--wait", "--timeout", str(int(PATIENCE))]
        subprocess.run(ready, env=os.environ | self.env, check=True, **quiet)
        return self

    def stop(self):
        # Killed outright, it would keep one of the machine's eight places for a server.
        self.process.terminate()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *error):
        self.stop()


class Subscriber:
    """An independent client, which keeps all that it hears and reconnects by itself."""

    def __init__(self, port, topic="motivic/#", login=None, ca_file=None):
        self.messages = []
        """Paho's messages; the `timestamp` of each is its arrival on the monotonic clock."""
        self.subscribed = threading.Event()
        self.client = client = paho.Client(paho.CallbackAPIVersion.VERSION2)
        client.on_connect = lambda *_: client.subscribe(topic)
        client.on_subscribe = lambda *_: self.subscribed.set()
        client.on_disconnect = lambda *_: self.subscribed.clear()
        client.on_message = lambda _, __, message: self.messages.append(message)
        client.reconnect_delay_set(0.05, 0.05)
        if login:
            client.username_pw_set(*login)
        if ca_file:
            client.tls_set(ca_file)
        client.connect("127.0.0.1", port)
        client.loop_start()
        wait_for(self.subscribed.is_set, "a subscription")

    def payloads(self, kind, source=None):
        """What came on `motivic/<source>/<kind>`, from any source by default; JSON is decoded."""
        found = [(m.topic.split("/", 2)[1:], m.payload) for m in list(self.messages)]
        return [
            json.loads(payload) if payload.startswith(b"{") else payload.decode()
            for (its_source, its_kind), payload in found
            if its_kind == kind and source in (None, its_source)
        ]

    def events(self, source=None):
        """Every event, in order of arrival."""
        decoded = [json.loads(m.payload) for m in list(self.messages) if b'"seq"' in m.payload]
        return [e for e in decoded if "type" in e and source in (None, e["source"])]

    def wait(self, kind, test=lambda payload: True, source=None):
        """The first payload of this kind that passes the test."""
        return wait_for(lambda: [p for p in self.payloads(kind, source) if test(p)], kind)[0]

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()
