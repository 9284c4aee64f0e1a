"""
Schemathesis against every operation of the OpenAPI document: no 500, and every answer is as the document says.

Made-up ids would only ever give 404, so most are replaced by those of real runs, sweeps, shares and uploads.
`FUZZ_TIMES=30 pytest tests/app/test_fuzz_openapi.py` tries thirty times as many requests.
"""

import io
import json
from collections import defaultdict

import pytest
import requests
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from PIL import Image
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from engine.kinds import KINDS, kind_named
from tests.app.exporting import RUNS, export
from tests.app.test_exports_import import TAGGED, VECTORS, spec_named
from tests.app.test_own_data import TABLE
from tests.fuzzing import TIMES
from tests.support import answer, start

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
VARIED = [{"seed": [0, 1]}, {"stop.steps": {"low": 1, "high": 3, "count": 2}, "title": ["a", "b"]}]
PICTURES = {kind: kind_named(kind) for kind in KINDS}


def real_things(client):
    """By the name of a parameter or field, values that lead past the first refusal. The first ones suit each other."""
    runs = [start(client, **spec_named(client, name)) for name in ["table", *RUNS, "two classes", "text", "diverged"]]
    ids, specs = [run["id"] for run in runs], [run["spec"] for run in runs]
    bases = {spec["kind"]: spec for spec in reversed(specs)}.values()
    sweeps = [answer(client.post("/sweeps?wait=60", json={"base": base, "vary": VARIED[0]}), 201) for base in bases]
    uploads = [each["id"] for each in answer(client.get("/datasets"))["items"]]
    Image.new("RGB", (2, 2)).save(picture := io.BytesIO(), "PNG")
    return {
        **dict.fromkeys(["run_id", "run", "runs"], ids),
        **dict.fromkeys(["upload_id", "id", "vectors"], uploads),
        **dict.fromkeys(["step", "steps", "cell", "selected"], (0, 1)),
        "base": specs,
        "sweep_id": [sweep["id"] for sweep in sweeps],
        "share_id": [answer(client.post("/shares", json={"runs": ids[k : k + 2]}), 201)["id"] for k in (0, 4, 8)],
        "slug": [answer(client.get("/lessons"))["items"][0]["slug"]],
        "file": [text.encode() for text in (TABLE, TAGGED, VECTORS)],
        "run file": [export(client, run, "run.ravine") for run in runs],
        "frames": [picture.getvalue()],
        "vary": VARIED,
        "rows": [[7001, "b"], {"size": None, "=kind": "?"}, [1, 2]],
        "show": [name for kind in PICTURES.values() for name in kind.parts],
        "view name": [name for kind in PICTURES.values() for name in kind.views],
    }


def made_real(value, name, things, random):
    """A generated value, in which most of what should name something does."""
    if isinstance(value, list) and name != "vary":
        is_row = name == "rows" and random.random() < 0.8
        return [random.choice(things[name]) if is_row else made_real(each, name, things, random) for each in value]
    if name in things and random.random() < (0.5 if isinstance(value, dict) else 0.9):
        return random.choice(things[name])
    if isinstance(value, dict):
        # A spec with every field set at random is nearly always refused, so some are left out.
        share = random.choice([1, 0.5, 0.2]) if len(value) > 3 else 1
        kept = [field for field in value if field in {*things, "kind", "source", "x", "y"} or random.random() < share]
        return {field: made_real(value[field], field, things, random) for field in kept}
    return value


class First:
    """In place of chance, for the request that must succeed."""

    def random(self):
        return 0

    def choice(self, values):
        return values[0]


def fuzz(operation, things, session, client):
    """The statuses that it answered with."""
    statuses = []
    things = things | {"file": things["run file"]} if operation.path.endswith("/import") else things
    things = things | {"name": things["view name"]} if operation.path.endswith("/view") else things
    if operation.path.endswith("/preview/predict"):
        things = things | {"run": list(map(json.dumps, things["run"]))}
    valid, invalid = (operation.as_strategy(mode) for mode in schemathesis.GenerationMode)
    choices = [valid, valid, valid, invalid] if operation.body or any(operation.iter_parameters()) else [valid]

    @settings(
        max_examples=(4 if operation.body else 2) * TIMES * (1 if TIMES == 1 or not operation.body else 2),
        phases=[Phase.generate],
        report_multiple_bugs=False,
    )
    @given(st.sampled_from(choices).flatmap(lambda cases: cases), st.randoms(use_true_random=True))
    def check(case, random):
        random = random if statuses else First()
        for place in ("path_parameters", "query", "body"):
            setattr(case, place, made_real(getattr(case, place), place, things, random))
        if isinstance(case.query, dict) and isinstance(case.query.get("wait"), int | float):
            case.query["wait"] = min(case.query["wait"], 0.2)
        response = case.call(session=session, timeout=120)
        statuses.append(response.status_code)
        case.validate_response(response, checks=CHECKS)
        if response.status_code == 201:
            cancel(client, response.json())

    check()
    return statuses


def cancel(client, made):
    if made.get("status") in ("queued", "running"):
        answer(client.post(f"/{'sweeps' if 'cells' in made else 'runs'}/{made['id']}/cancel"))
    for run_id in made.get("runs", ()):
        answer(client.post(f"/runs/{run_id}/cancel"))


@pytest.fixture
def document(server, client):
    return answer(client.get(f"{server.url}/openapi.json"))


def test_no_request_makes_the_server_fail_or_contradict_its_document(server, client, document):
    things, statuses = real_things(client), defaultdict(list)
    schema = schemathesis.openapi.from_dict(document)
    schema.config.update(base_url=server.url)
    schema.config.generation.update(with_security_parameters=False)
    operations = [each.ok() for each in schema.get_all_operations()]
    with requests.Session() as session:
        session.trust_env, session.headers["Authorization"] = False, client.headers["Authorization"]
        for operation in sorted(operations, key=lambda each: each.method.upper() == "DELETE"):
            statuses[operation.label] = fuzz(operation, things, session, client)
    assert [label for label, seen in statuses.items() if set(seen) == {404}] == []
