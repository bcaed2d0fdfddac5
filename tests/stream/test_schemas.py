import json

import msgspec
import pytest
from jsonschema import Draft7Validator

from motivic import Analyzer
from motivic_stream import schemas
from tests.project.tools import ROOT, from_npm
from tests.stream import samples

DOCS = ROOT / "docs"
ASYNCAPI = json.loads((DOCS / "asyncapi.json").read_text())


def validators(name):
    """The topic's schema as its own file has it, and as the AsyncAPI document has it."""
    alone = json.loads((DOCS / "schemas" / f"{name}.json").read_text())
    payload = ASYNCAPI["channels"][name]["messages"][name]["payload"]
    within = payload | {"components": ASYNCAPI["components"]}
    return [Draft7Validator(alone), Draft7Validator(within)]


def test_the_documents_are_current(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.argv", ["schemas", str(tmp_path)])
    schemas.main()
    kept, fresh = (
        {p.name: json.loads(p.read_text()) for p in [*f.glob("*.json"), *f.glob("schemas/*")]}
        for f in (DOCS, tmp_path)
    )
    assert kept == fresh, "run: python -m motivic_stream.schemas docs"


def test_the_document_is_valid_asyncapi_3():
    official = from_npm("@asyncapi/specs", "schemas/3.0.0-without-$id.json")
    validator = Draft7Validator(json.loads(official.read_text()))
    validator.validate(ASYNCAPI)
    assert not validator.is_valid(ASYNCAPI | {"operations": {"note": {"action": "shout"}}})


def test_every_reference_leads_somewhere():
    def follow(node):
        if "$ref" in node:
            target = ASYNCAPI
            for step in node["$ref"].split("/")[1:]:
                target = target[step]
            followed.append(target)
        return node

    followed = []
    json.loads(json.dumps(ASYNCAPI), object_hook=follow)
    assert len(followed) > 2 * len(schemas.CHANNELS)


def test_real_events_and_the_catalog_fit_their_schemas():
    analyzer, said = Analyzer(), []
    ostinato = samples.played([0] * 12, [(48, 0.2), (55, 0.2), (52, 0.2)], rest=0)
    for t, message in samples.played([0, 0, 5, 0]) + [(t + 20, m) for t, m in ostinato]:
        said += analyzer.feed(message, t)
    sent = [("catalog", analyzer.catalog())]
    sent += [(event.type, event) for event in said + analyzer.reset(40) + analyzer.finish()]
    by_kind = {kind: validators(kind) for kind, _ in sent}
    assert set(by_kind) >= {"note", "release", "motive", "cycle", "levels", "forgotten", "summary"}
    for kind, payload in sent:
        for validator in by_kind[kind]:
            validator.validate(json.loads(msgspec.json.encode(payload)))


@pytest.mark.parametrize(
    "change", [{"phase": "ended"}, {"notes": [[0.5, 60.5]]}, {"notes": [[0.5]]}, {"type": "note"}]
)
def test_the_schemas_refuse_a_wrong_event(change):
    event = json.loads(msgspec.json.encode(samples.motive("begun")))
    for validator in validators("motive"):
        assert validator.is_valid(event)
        assert not validator.is_valid(event | change)
        assert not validator.is_valid({key: event[key] for key in event if key != "seq"})
