"""Every view of a run answers, however odd the run or the question."""

import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data.catalog import DATA_SETS
from engine.function.presets import PRESETS
from engine.kinds import kind_named
from engine.network.activations import Activation
from engine.optimizers.catalog import OPTIMIZERS
from engine.optimizers.schedules import Decay
from tests.support import answer, inline, on_surface, optimized, spec_of, start

PARTS = kind_named("network").parts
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


def ask_everything(client, run, last_step, focus=None, show=PARTS):
    """The answers of all the previews."""
    moment = {"steps": [0, last_step], "show": list(show), "focus": focus or {"gradients": True}}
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


ODD_SURFACES = {
    **{preset: {"kind": "function", "preset": preset} for preset in PRESETS},
    "x alone": on_surface("x^2", [1], 9),
    "y alone": on_surface("y^2", [1, 1], 9),
    "constant": on_surface("3", [0, 0], 9, rate="auto"),
    "undefined": on_surface("log(x) + y^2", [1, 1], 99),
    "undefined at once": on_surface("sqrt(x) + sqrt(y)", [0, 0], 9, rate="auto"),
    "diverged downward": on_surface("-x^2 - y^2", [1, 1], 999),
    "overflowed at once": on_surface("exp(x^2 + y^2)", [20, 9], 9),
}
FOR_ANY_KIND = ["update", "forces"]


def read_everything(client, run):
    """The answers of all the GET endpoints."""
    views = ["", "/frames", "/events", "/steps/0", f"/steps/{run['step']}", "/curvature", "/layers", "/sharpness"]
    views += [f"/surface?resolution=3&plane={plane}" for plane in PLANES]
    views += [f"/cut?resolution=3&along={along}" for along in ("weight", "axis", "gradient", "update")]
    return (client.get(f"/runs/{run['id']}{view}") for view in views)


@pytest.mark.parametrize("name", ODD_SURFACES)
def test_every_view_of_a_typed_surface(client, name):
    run = start(client, **ODD_SURFACES[name])
    refused = ("layers", "surface") if name == "x alone" else ("layers",)
    for response in [*read_everything(client, run), *ask_everything(client, run["id"], run["step"], show=FOR_ANY_KIND)]:
        assert response.status_code == (422 if response.url.path.endswith(refused) else 200), response.url
    for part in set(PARTS) - set(FOR_ANY_KIND):
        response = client.post("/preview/moments", json={"run": run["id"], "steps": [0], "show": [part]})
        assert "this kind of run has update, forces" in answer(response, 422)["detail"][0]["msg"]


def test_a_gap_in_a_surface_is_null(client):
    run = start(client, **on_surface("log(x) + y", [1, 0], 0))
    window = {"resolution": 3, "x_min": -1, "x_max": 1, "y_min": 0, "y_max": 2}
    assert answer(client.get(f"/runs/{run['id']}/surface", params=window))["z"] == [[None, None, y] for y in range(3)]


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_every_view_of_every_optimizer(client, name):
    run = start(client, **optimized(name, "network", 3, clip=1, schedule={"name": "cosine"}))
    for response in [*read_everything(client, run), *ask_everything(client, run["id"], run["step"])]:
        assert response.status_code == 200, response.url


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
EXTREMES = {"eps": (1e-100, 1e6), "weight_decay": (0, 1e6), "grow": (1, 100), "shrink": (1e-300, 1)}
EXTREMES |= {"damping": (0, 1e12), "perturbation": (1e-12, 1e6)}
optimizers = among(*OPTIMIZERS, *["sgd"] * 5).flatmap(
    lambda name: st.fixed_dictionaries(
        {"name": st.just(name)},
        optional={
            "learning_rate": sizes | st.just(1e50),
            "clip": sizes,
            "schedule": some(
                name=among(*Decay.__members__), period=among(1, 10**9), factor=among(0, 1), warmup=among(2)
            ),
            **{setting: among(*EXTREMES.get(setting, (0, 1 - 1e-16))) for setting in OPTIMIZERS[name].settings},
        },
    )
)
typed_surfaces = st.fixed_dictionaries(
    {
        "kind": st.just("function"),
        "expression": st.builds(
            "{} {} {}".format,
            among("x^2", "-x^2", "0", "1e300x^2", "1e-300x^2", "log(x)", "sqrt(x)", "abs(x)", "exp(x)", "tan(x)"),
            among(*"+-*/"),
            among("y^2", "y", "1", "x^y", "y^1000"),
        ),
        "start": st.lists(numbers, min_size=2, max_size=2) | among(None),
        "optimizer": optimizers,
        "stop": st.builds(dict.__or__, among({"steps": 0}, {"steps": 9}), some(min_gradient=sizes, min_change=sizes)),
    },
    optional={"noise": sizes, "edits": st.builds(lambda x: [{"step": 2, "set": {"model.weights.0": x}}], numbers)},
)
networks = st.fixed_dictionaries(
    {
        "optimizer": optimizers,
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
        "penalty": some(l1=among(0, 0, 0.01, 1e6), l2=sizes, elimination=sizes),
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


@pytest.mark.thorough
@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 120)))
@given(spec=networks | typed_surfaces, focus=focuses, surface=surfaces, cut=cuts)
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
        show = FOR_ANY_KIND if "expression" in spec else PARTS
        for response in ask_everything(stranger, run["id"], run["step"], focus, show):
            check(response)


junk = st.recursive(st.none() | st.booleans() | st.integers() | numbers | st.text(max_size=3), st.lists, max_leaves=4)


@settings(max_examples=150)
@given(choices=st.data(), value=junk)
def test_junk_in_any_field_is_refused_or_used(client, choices, value):
    fields = among({}, {"data": inline([[1]], [1])}, {"kind": "function", "optimizer": {"name": "adamw"}})
    run = start(client, steps=1, **choices.draw(fields))
    groups = {name: part for name, part in run["spec"].items() if isinstance(part, dict)}
    fields = [*run["spec"], *(f"{name}.{field}" for name, part in groups.items() for field in part)]
    response = client.post(f"/runs/{run['id']}/fork", json={"set": {choices.draw(among(*fields)): value}})
    assert response.status_code in (201, 422)
    if response.is_success:
        client.delete(f"/runs/{response.json()['id']}")
