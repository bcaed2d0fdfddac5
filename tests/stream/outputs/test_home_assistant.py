"""What Home Assistant is sent, as a subscriber to a real broker hears it."""

import asyncio
import json
import re

import pytest

from motivic.catalog import Catalog, KnownMotive
from motivic.follow import Piece
from motivic_stream.config import Config
from motivic_stream.mqtt.settings import HomeAssistantSettings, MqttSettings
from motivic_stream.outputs.home_assistant import HomeAssistant
from motivic_stream.outputs.home_assistant.discovery import device_id, discovery
from motivic_stream.outputs.mqtt import Mqtt
from motivic_stream.state import Now
from tests.pianist import write_midi
from tests.servers import Subscriber, until
from tests.stream import samples

SILENT = {"familiarity": 0, "surprise": 0, "progress": 0, "density": 0, "loudness": 0}


@pytest.fixture
def home(mosquitto):
    with Subscriber(mosquitto.port, "#") as subscriber:
        yield subscriber


def configs(home, prefix="homeassistant"):
    topic = re.compile(rf"{prefix}/device/[a-zA-Z0-9_-]+/config")
    return [json.loads(m.payload) for m in list(home.messages) if topic.fullmatch(m.topic)]


def states(home):
    return home.payloads("home_assistant/state")


def catalog(*names, count=1):
    known = [KnownMotive(id=1, name=name, notes=(), count=count, salience=1) for name in names]
    return Catalog(motives=tuple(known))


def show(mosquitto, home, scenario, programme=(), **settings):
    async def work():
        mqtt = Mqtt(Config(mqtt=MqttSettings(broker=mosquitto.url)), needs_broker=True)
        output = HomeAssistant(HomeAssistantSettings(**settings), mqtt, programme)
        async with mqtt, output:
            for each in (mqtt, output):
                each.add_source("piano", None)
            await mqtt.publishers["piano"].wait_until_connected()
            output.retain("piano", catalog())
            output.retain("piano", Now())
            await scenario(output)

    asyncio.run(work())
    home.wait("status", "offline".__eq__)


def test_a_replay_is_a_device_whose_entities_all_hear_something(motivic, mosquitto, home, tmp_path):
    theme = write_midi(tmp_path / "theme.mid", samples.played([0]))
    piece = write_midi(tmp_path / "piece.mid", samples.played())
    options = "--name", "Flügel #1", "--motive", f"Fate={theme}", "--broker", mosquitto.url
    assert motivic("replay", piece, "--speed", "inf", "--home-assistant", *options).finish() == 0
    home.wait("status", "offline".__eq__)
    [config] = configs(home)
    entities = config["components"]
    assert config["device"]["name"] == "Motivic Flügel #1"
    assert entities["motive_begun"]["event_types"] == ["Fate"]
    heard = {message.topic: message.payload for message in home.messages}
    for name, entity in entities.items():
        assert (entity["state_topic"] in heard) == (name != "marker")
        assert heard[entity.get("availability_topic", entity["state_topic"])] == b"offline"
        for field in re.findall(r"value_json\.(\w+)", entity.get("value_template", "")):
            assert field in json.loads(heard[entity["state_topic"]])
    assert any(state["presence"] and state["key"] for state in states(home))
    with Subscriber(mosquitto.port, "#") as restarted:
        restarted.client.publish("motivic/a/x", "last")
        restarted.wait("x")
        assert configs(restarted) == [config]
        assert states(restarted) == states(home)[-1:]
        assert not restarted.payloads("home_assistant/motive_begun")


def test_unasked_it_says_nothing(motivic, mosquitto, home, tmp_path):
    piece = write_midi(tmp_path / "piece.mid", samples.played())
    assert motivic("replay", piece, "--speed", "inf", "--broker", mosquitto.url).finish() == 0
    home.wait("status", "offline".__eq__)
    assert not [message for message in home.messages if "home" in message.topic]


def test_names_are_announced_before_their_events(mosquitto, home):
    name = '{{ 1 + 1 }} "ü"'
    piece = Piece("sonata", [(0, 60)], [(1, "Storm"), (2, ""), (3, "Calm"), (4, "Storm")])

    async def scenario(output):
        output.retain("piano", catalog(None))
        output.send([samples.motive("begun"), samples.marker("")])
        for count in (1, 2):
            output.retain("piano", catalog(None, name, count=count))
        output.send([samples.motive(p, name=name) for p in ("begun", "abandoned", "completed")])
        output.send([samples.marker("Storm")])

    show(mosquitto, home, scenario, [piece], prefix="house/ha")
    before, after = (config["components"] for config in configs(home, "house/ha"))
    assert before["motive_completed"]["event_types"] == []
    assert after["motive_completed"]["event_types"] == [name]
    assert after["marker"]["event_types"] == ["Storm", "Calm"]
    fired = [json.loads(m.payload) for m in home.messages[-4:-1]]
    motive = {"event_type": name, "count": 3, "transposition": -5, "tempo": 1}
    assert fired == [motive, motive, {"event_type": "Storm", "piece": "sonata", "number": 3}]
    assert sum(b'"event_type"' in message.payload for message in home.messages) == 3


def test_steady_values_wait_and_the_rest_does_not(mosquitto, home):
    key = samples.key(0, 10, "minor", "Bb minor")

    async def scenario(output):
        for i in range(1000):
            output.retain("piano", Now(bpm=90.4 + i))
            output.send([samples.levels(density=i + 1)])
        output.retain("piano", Now(present=True, key=key, section=samples.section(2, 0)))
        output.retain("piano", Now(section=samples.section(2, 0, name="Chorus")))

    show(mosquitto, home, scenario, interval=3600)
    nothing = {"presence": False, "key": None, "section": None, "tempo": None} | SILENT
    first = nothing | {"tempo": 90}
    assert states(home) == [
        nothing,
        first,
        first | {"presence": True, "key": "Bb minor", "section": "Section 2"},
        first | {"section": "Chorus"},
    ]


@pytest.mark.parametrize("last", [{"channel": 2}, {"channel": 5, "run": "afresh"}])
def test_levels_are_means_of_the_highest_channel_and_end_at_zero(mosquitto, home, last):
    async def scenario(output):
        output.send([samples.levels(loudness=0.2)])
        output.send([samples.levels(loudness=0.4), samples.levels(loudness=0.1, channel=3)])
        output.send([samples.levels(**SILENT, channel=3), samples.levels(loudness=0.8)])
        await until(lambda: 50 in [state["loudness"] for state in states(home)])
        output.send([samples.levels(**SILENT | last)])
        await until(lambda: not states(home)[-1]["density"])

    show(mosquitto, home, scenario, interval=0.05)
    loudness = [state["loudness"] for state in states(home)]
    assert loudness[:3] == [0, 20, 50] and loudness[-1] == 0


def test_sources_share_no_id_and_put_no_text_in_a_template():
    sources = ["a b", "a_b", "A b", "ピ", "{{ now() }}"]
    entities = [e for s in sources for e in discovery(s, [s], [s])["components"].values()]
    assert len({entity["unique_id"] for entity in entities}) == len(entities)
    assert not [entity for entity in entities if "now()" in entity.get("value_template", "")]
    assert device_id("live") == "motivic_247610f4dedd4ab7"  # another would orphan users' devices
