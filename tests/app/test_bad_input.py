"""Bad input gets a 4xx that names the field, and never a 500."""

import json

import pytest

from engine import limits
from tests.support import answer, inline, spec_of, start

JSON = {"Content-Type": "application/json"}
SMALL = inline([[1], [2]], [1, 2])


def refusal(response):
    """The dotted field and the message of the first complaint."""
    first = answer(response, 422)["detail"][0]
    assert set(first) == {"loc", "msg", "type"}
    return ".".join(map(str, first["loc"])), first["msg"]


def edit(name, value):
    return {"edits": [{"step": 1, "set": {name: value}}]}


BAD_SPECS = [
    ({"colour": 1}, "colour", "Extra"),
    ({"kind": "tree"}, "kind", "network"),
    ({"seed": 10**400}, "seed", ""),
    ({"title": "\ud800"}, "title", "string"),
    ({"data": {"source": "web"}}, "data", "inline"),
    ({"data": {"name": "cats"}}, "data.name", "circle"),
    ({"data": {"name": "iris", "noise": 1}}, "data.noise", "takes"),
    ({"data": {"split": [0.5, 0.1, 0.1]}}, "data.split", "add up"),
    ({"data": {"terms": ["x3"]}}, "data.terms", "has 2"),
    ({"data": {"terms": ["exit()"]}}, "data.terms.0", "sin(x1)"),
    ({"data": {"x": [[1, 2], [3]], "y": [1, 2]}}, "data.x.1", "2 inputs"),
    ({"data": {"x": [[1], [3]], "y": [[1], [2, 3]]}}, "data.y.1", "1 numbers"),
    ({"data": SMALL | {"y": [1]}}, "data.y", "2 targets"),
    ({"data": SMALL | {"y": [1, "a"]}}, "data.y.1", "a number"),
    ({"data": SMALL | {"y": ["a", "a"]}}, "data.y", "two different"),
    ({"data": SMALL | {"y": ["a", "\udfff"]}}, "data.y.1", "label"),
    ({"data": SMALL | {"y": ["850", "-5.5e2"]}}, "data.y", "in quotes"),
    ({"data": SMALL | {"y": [1, None]}}, "data.y.1", "number"),
    ({"data": SMALL | {"x": [[1], [float("nan")]]}}, "data.x.1.0", "finite"),
    ({"data": SMALL | {"x": [[1], [10**400]]}}, "data.x.1.0", "number"),
    ({"data": SMALL | {"x": [[1], [1e51]]}}, "data.x.1.0", "1e50"),
    ({"data": SMALL | {"x": [[1], [1e40]], "degree": 9}}, "data", "lower powers"),
    ({"model": {"weights": [1]}}, "model.weights", "3 numbers"),
    ({"model": {"hidden": [2], "activation": ["relu", "relu"]}}, "model.activation", "list of 1"),
    ({"model": {"activation": "swish"}}, "model.activation", "relu"),
    ({"loss": "hinge"}, "loss", "squared"),
    ({"data": {"name": "iris"}, "loss": "hinge", "model": {"output": "tanh"}}, "model.output", "linear"),
    (spec_of(float("inf")), "optimizer.learning_rate", "auto"),
    (spec_of(-1), "optimizer.learning_rate", "auto"),
    ({"batch_size": 0}, "batch_size", "full"),
    (edit("seed", 1), "edits.0.set.seed", "batch_size"),
    (edit("batch_size", 0.5), "edits.0.set.batch_size", "whole"),
    (edit("model.weights.3", 0), "edits.0.set.model.weights.3", "0 to 2"),
    (edit("optimizer.learning_rate", -1), "edits.0.set.optimizer.learning_rate", "from 0"),
]
PAST_LIMITS = [
    ({"data": {"points": limits.MAX_ROWS + 1}}, "data.points", "500000"),
    ({"data": {"x": [[1]] * (limits.MAX_ROWS + 1), "y": [1]}}, "data.x", "500000"),
    ({"data": {"x": [[1] * (limits.MAX_INPUTS + 1)], "y": [1]}}, "data.x", "4,096"),
    ({"data": {"x": [[1]], "y": [[1] * (limits.MAX_OUTPUTS + 1)]}}, "data.y", "1,024"),
    ({"data": inline([[1]] * 1025, [f"class {k}" for k in range(1025)])}, "data.y", "1,024"),
    ({"data": {"points": 500_000, "inputs": 41}}, "data.points", "20,000,000"),
    ({"data": {"name": "digits", "degree": 3}}, "data.degree", "4,096"),
    ({"model": {"hidden": [1] * (limits.MAX_LAYERS + 1)}}, "model.hidden", "32"),
    ({"model": {"hidden": [limits.MAX_UNITS + 1]}}, "model.hidden.0", "2048"),
    ({"model": {"hidden": [2048] * 32}}, "model.hidden", "2,000,000"),
    ({"data": {"points": 200_000}, "model": {"hidden": [1000, 1000]}}, "model.hidden", "100,000,000,000"),
    (spec_of(steps=limits.MAX_STEPS + 1), "stop.steps", "1000000000"),
    ({"batch_size": 1, "stop": {"epochs": 10**9}}, "stop.epochs", "1,000,000,000"),
    (spec_of(steps=10**9, model={"hidden": [64, 64]}), "stop.steps", "4,000,000,000,000"),
    ({"edits": edit("batch_size", 1)["edits"] * (limits.MAX_EDITS + 1)}, "edits", "200"),
]


@pytest.mark.parametrize(("spec", "field", "hint"), BAD_SPECS + PAST_LIMITS, ids=lambda part: ascii(part)[:30])
def test_a_bad_spec_is_refused_by_name(stranger, spec, field, hint):
    named, message = refusal(stranger.post("/runs", content=json.dumps(spec), headers=JSON))
    assert named == f"body.{field}"
    assert hint in message


@pytest.mark.parametrize(
    "fields",
    [
        {"steps": 10_000_000},
        {"data": {"name": "circle"}, "model": {"hidden": [256] * 12}, "batch_size": 140, "steps": 10_000},
    ],
    ids=["ten million steps", "twelve layers of 256 and 1e12 weights times examples"],
)
def test_the_limits_leave_room(client, fields):
    assert start(client, wait=0, rate=0.01, **fields)["planned_steps"] == fields["steps"]


BAD_BODIES = {
    "empty": b"",
    "cut off": b'{"seed": ',
    "a list": b"[]",
    "not UTF-8": b'{"title": "\xe9"}',
    "binary": bytes(range(256)),
    "a surrogate as a name": b'{"\\ud800": 1}',
    "surrogates within": b'{"set": {"\\ud800.a": 1}, "runs": ["\\ud800"], "title": "\\ud800"}',
    "nested without end": b"[" * 200_000,
    "nested deeply": b'{"data": {"source": ' + b"[" * 900 + b"]" * 900 + b"}}",
    "a huge integer": b'{"seed": ' + b"9" * 10_000 + b"}",
}


@pytest.mark.parametrize("name", BAD_BODIES)
def test_a_bad_body_is_refused_wherever_it_is_sent(client, name):
    at = f"/runs/{start(client, steps=0)['id']}"
    for method, path in [("POST", "/runs"), ("PATCH", at), ("POST", "/shares"), ("POST", "/preview/moments")]:
        field, _ = refusal(client.request(method, path, content=BAD_BODIES[name], headers=JSON))
        assert field.startswith("body")


def test_a_body_that_is_not_sent_as_json_is_told_so(stranger):
    form = {"Content-Type": "application/x-www-form-urlencoded"}  # what curl sends by default
    assert "application/json" in refusal(stranger.post("/runs", content=b"{}", headers=form))[1]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ('{"set": {"seed": -1}}', "seed"),
        ('{"set": {"seed.x": 1}}', "seed.x"),
        ('{"set": {"\\ud800.x": 1}}', ""),
        ('{"set": {"data.source": ' + "[" * 900 + "]" * 900 + "}}", "data"),
    ],
    ids=range(4),
)
def test_a_bad_fork(client, body, field):
    assert field in refusal(client.post(f"/runs/{start(client)['id']}/fork", content=body, headers=JSON))[0]


@pytest.mark.parametrize(
    "view", ["NaN", '"\\ud800"', "9" * 30, "[" * 900 + "]" * 900, json.dumps("x" * 20_000)], ids=range(5)
)
def test_a_bad_view(stranger, view):
    body = '{"runs": [{}], "view": {"a": ' + view + "}}"
    assert refusal(stranger.post("/shares", content=body, headers=JSON))[0].startswith("body.view")


@pytest.mark.parametrize(
    ("path", "field"),
    [
        ("?wait=nan", "wait"),
        ("/steps/-1", "step"),
        ("/steps/11", "step"),
        ("/steps/" + "9" * 30, "step"),
        ("/curvature?step=11", "step"),
        ("/surface?i=3", "i"),
        ("/surface?i=1", "j"),
        ("/surface?resolution=513", "resolution"),
        ("/surface?plane=tilted", "plane"),
        ("/surface?x_min=1&x_max=1", "x_max"),
        ("/surface?y_min=inf", "y_min"),
        ("/cut?direction=1", "direction"),
        ("/cut?along=axis&index=3", "index"),
        ("/events?after=x", "after"),
        ("/events?after=1,2", "after"),
    ],
)
def test_a_bad_query_is_refused_by_name(client, path, field):
    assert refusal(client.get(f"/runs/{start(client, steps=10)['id']}{path}"))[0].endswith(f".{field}")
