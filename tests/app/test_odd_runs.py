"""Every view of a run answers, however odd the run or the question."""

import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data.catalog import DATA_SETS
from engine.network.activations import Activation
from engine.views.moments import PARTS
from tests.support import answer, inline, spec_of, start

PLANES = ["weights", "pca", "random", "hessian"]
ODD_RUNS = {
    "diverged neuron": spec_of(50),
    "diverged network": spec_of(1e3, data={"name": "bumps"}, model={"hidden": [9, 9], "activation": "relu"}),
    "overflowed at once": spec_of(1e50, data=inline([[1e50, 1]], [0]), model={"weights": [1e50] * 3}),
    "zero steps": spec_of(steps=0),
    "one weight": spec_of(data=inline([[1], [2]], [2, 4]), model={"bias": False}),
    "one row": spec_of(data=inline([[1, 2]], [3], scale="whiten"), model={"hidden": [1]}),
    "all zeros": spec_of(data=inline([[0, 0]] * 2, [0, 0]), model={"init": "zeros", "bias": False}),
    "many outputs": spec_of(data=inline(np.eye(3), np.arange(900).reshape(3, 300))),
    "many classes": spec_of(steps=3, data=inline(np.arange(600).reshape(300, 2), range(300), task="classification")),
    "many inputs": spec_of(steps=3, data={"inputs": 300}),
    "wide": spec_of(0.01, 3, data={"name": "circle", "points": 30}, model={"hidden": [256, 256]}),
    "deep": spec_of(steps=3, data={"name": "wave"}, model={"hidden": [2] * 32, "activation": "sign"}),
    "digits": spec_of(0.1, 20, data={"name": "digits"}, model={"hidden": [8]}, loss="hinge"),
}


def ask_everything(client, run, last_step, focus=None):
    """The answers of all the previews."""
    moment = {"steps": [0, last_step], "show": list(PARTS), "focus": focus or {"gradients": True}}
    yield client.post("/preview", json={"runs": [run, {}], "moment": moment})
    yield client.post("/preview/moments", json={"run": run, **moment})
    yield client.post("/preview/moments", json={"run": run, **moment, "steps": [last_step]})
    yield client.post("/preview/line", json={"runs": [run, run]})
    for view in ("curvature", "layers", "sharpness"):
        yield client.post(f"/preview/{view}", json={"run": run})
    for plane in PLANES:
        yield client.post("/preview/surface", json={"runs": [run, run, {}], "plane": plane, "resolution": 3})


@pytest.mark.parametrize("name", ODD_RUNS)
def test_every_preview_of_an_odd_run(client, name):
    run = start(client, **ODD_RUNS[name])
    for response in ask_everything(client, run["id"], run["step"]):
        answer(response, 422 if name == "one weight" and response.url.path.endswith("surface") else 200)


def test_a_preview_is_the_run_that_its_spec_would_make_and_stores_nothing(client):
    spec = spec_of(steps=50, batch_size=1)
    run = start(client, **spec)
    previewed, stored = answer(client.post("/preview", json={"runs": [spec, run["id"]]}))["items"]
    assert previewed == stored
    assert previewed["frames"]["weights"][-1] == run["weights"]
    assert len(answer(client.get("/runs"))["items"]) == 1


def test_a_preview_of_a_long_run_is_cut_short(client):
    [item] = answer(client.post("/preview", json={"runs": [spec_of(steps=10**9)]}))["items"]
    assert item["stop_reason"] is None
    assert 0 < item["frames"]["step"][-1] < 10**7


def some(**fields):
    return st.fixed_dictionaries({}, optional=fields)


def among(*values):
    return st.sampled_from(values)


numbers = among(0, 1, -1, 0.5, 3, 1e-9, 1e9, 1e50, -1e50, 1e-160, 5e-324)
sizes = among(0, 1e-300, 0.01, 1, 1e6)
preparation = {
    "split": among([1, 0, 0], [0.5, 0.5, 0], [1e-9, 0, 1]),
    "scale": among("none", "center", "standardize", "whiten"),
    "degree": among(1, 2, 3),
}


@st.composite
def tables(draw):
    rows, inputs = draw(st.integers(1, 4)), draw(st.integers(1, 3))
    x = [[draw(numbers) for _ in range(inputs)] for _ in range(rows)]
    if draw(st.booleans()):
        return {"x": x, "y": [draw(numbers) for _ in x], "scale_target": draw(among("none", "standardize"))}
    return {"x": [*x, x[0]], "y": ["a", *(draw(among("b", "c")) for _ in x)]}


generated = st.fixed_dictionaries(
    {"name": among(*(name for name in DATA_SETS if DATA_SETS[name].knobs)), "points": among(1, 2, 9), "noise": sizes}
)
specs = st.fixed_dictionaries(
    {
        "data": st.builds(dict.__or__, tables() | generated, some(**preparation)),
        "stop": st.builds(dict.__or__, among({"steps": 0}, {"steps": 9}, {"epochs": 2}), some(min_gradient=sizes)),
    },
    optional={
        "model": some(
            hidden=among([], [1], [3, 2], [9, 9]),
            activation=among(*Activation.__members__),
            bias=st.booleans(),
            init=among("he", "zeros"),
            init_scale=among(1e-300, 1e6),
        ),
        "loss": among("squared", None),
        "optimizer": some(learning_rate=sizes | st.just(1e50)),
        "penalty": some(l1=sizes, l2=sizes, elimination=sizes),
        "batch_size": among(1, 2, "full"),
        "edits": st.lists(
            st.fixed_dictionaries(
                {
                    "step": among(0, 2),
                    "set": st.fixed_dictionaries({"model.weights.0": numbers}, optional={"penalty.l2": sizes}),
                }
            ),
            max_size=2,
        ),
    },
)
indexes = among(0, 1, 2, 10**9)
focuses = some(input=indexes, axes=st.lists(indexes, min_size=2, max_size=2), layer=indexes, unit=indexes)
surfaces = some(plane=among(*PLANES), i=indexes, step=indexes, x_min=numbers, x_max=numbers, budget_ms=sizes)
cuts = some(along=among("weight", "axis", "gradient", "update"), index=indexes, step=indexes, t_max=numbers)


@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 120)))
@given(spec=specs, focus=focuses, surface=surfaces, cut=cuts)
def test_no_spec_or_query_makes_the_server_fail(stranger, spec, focus, surface, cut):
    def check(response):
        assert response.status_code in (200, 201, 422), response.url
        return answer(response, response.status_code)

    run = check(stranger.post("/runs?wait=60", json=spec))
    if "id" in run:
        assert run["status"] == "finished", run["error"]
        assert None not in [*run["weights"], *run["metrics"].values()]
        check(stranger.get(f"/runs/{run['id']}/surface", params={"resolution": 3, **surface}))
        check(stranger.get(f"/runs/{run['id']}/cut", params=cut))
        for response in ask_everything(stranger, run["id"], run["step"], focus):
            check(response)


junk = st.recursive(st.none() | st.booleans() | st.integers() | numbers | st.text(max_size=3), st.lists, max_leaves=4)


@settings(max_examples=150)
@given(choices=st.data(), value=junk)
def test_junk_in_any_field_is_refused_or_used(client, choices, value):
    run = start(client, steps=1, data=choices.draw(among({}, inline([[1]], [1]))))
    groups = {name: part for name, part in run["spec"].items() if isinstance(part, dict)}
    fields = [*run["spec"], *(f"{name}.{field}" for name, part in groups.items() for field in part)]
    response = client.post(f"/runs/{run['id']}/fork", json={"set": {choices.draw(among(*fields)): value}})
    assert response.status_code in (201, 422)
    if response.is_success:
        client.delete(f"/runs/{response.json()['id']}")
