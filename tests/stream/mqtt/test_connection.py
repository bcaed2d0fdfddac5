import asyncio
from contextlib import aclosing

from motivic_stream.mqtt.connection import subscribe
from tests.servers import PATIENCE, Subscriber


def test_a_subscription_waits_for_its_broker_and_outlives_it(mosquitto, caplog):
    changes = []

    def greet(connected):
        changes.append(connected)
        if connected:
            with Subscriber(mosquitto.port) as other:
                other.client.publish("hello", str(len(changes)), qos=1).wait_for_publish()

    async def listen():
        mosquitto.kill()
        asyncio.get_running_loop().call_later(0.6, mosquitto.start)
        async with aclosing(subscribe(mosquitto.url, ["hello"], greet)) as messages:
            first = await anext(messages)
            mosquitto.kill()
            mosquitto.start()
            return first.payload, (await anext(messages)).payload

    assert asyncio.run(asyncio.wait_for(listen(), PATIENCE)) == (b"1", b"3")
    assert changes == [True, False, True]
    assert caplog.text.count("no broker answers") == caplog.text.count("lost the broker") == 1
