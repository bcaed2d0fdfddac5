"""Fails when aiomqtt, paho or amqtt changes a private part that Motivic depends on.

Read what changed, mend the `_private.py` file if need be, and then put the new digest here.
"""

import ast
import hashlib
import inspect
import textwrap
from pathlib import Path
from pkgutil import resolve_name

import pytest

from motivic_stream import mqtt

DIGESTS = {
    # aiomqtt_private.py
    "aiomqtt:Client.__init__": "7744dbdd",
    "aiomqtt:Client._on_connect": "0ed97ea7",
    "aiomqtt:Client._on_disconnect": "a09b5255",
    "paho.mqtt.client:Client._sock_close": "d2407b51",
    "paho.mqtt.client:Client._packet_write": "7d6cc61e",
    "paho.mqtt.client:_WebsocketWrapper._send_impl": "51f948dc",
    # amqtt_private.py: what it calls or replaces, and the callers of that
    "amqtt.broker:Broker._authenticate": "972381ec",
    "amqtt.broker:Broker._broadcast_message": "846bd639",
    "amqtt.broker:Broker._cleanup_session": "18bce40d",
    "amqtt.broker:Broker._client_connected": "a558c0fc",
    "amqtt.broker:Broker._get_handler": "30756bbd",
    "amqtt.broker:Broker._handle_client_session": "6ab77764",
    "amqtt.broker:Broker._handle_disconnect": "e88484d2",
    "amqtt.broker:Broker._handle_message_delivery": "ba808614",
    "amqtt.broker:Broker._handle_subscription": "dc0c9eb9",
    "amqtt.broker:Broker._matches": "22efaae2",
    "amqtt.broker:Broker._publish_retained_messages_for_subscription": "d3e62508",
}
BASES = {
    "client.py": ["aiomqtt:Client"],
    "peer.py": ["amqtt.adapters:StreamReaderAdapter", "amqtt.adapters:StreamWriterAdapter"],
}


def parse(name):
    return ast.parse(textwrap.dedent(inspect.getsource(resolve_name(name))))


def digest(name):
    """Comments and layout do not count."""
    return hashlib.sha256(ast.unparse(parse(name)).encode()).hexdigest()[:8]


def private_names(tree):
    names = {getattr(node, "attr", None) or getattr(node, "name", "") for node in ast.walk(tree)}
    return {name for name in names if name and name[0] == "_" and not name.endswith("__")}


@pytest.mark.parametrize("name", DIGESTS)
def test_a_private_part_is_as_it_was(name):
    assert digest(name) == DIGESTS[name]


@pytest.mark.parametrize("file", BASES)
def test_no_other_subclass_uses_or_hides_a_private_name(file):
    ours = private_names(ast.parse(Path(mqtt.__file__).with_name(file).read_bytes()))
    for name in BASES[file]:
        assert ours & private_names(parse(name)) == set()
