"""Word windows through the API: on their defaults, on uploads, and forked by a stranger."""

import pytest

from tests.support import answer, start

TEXT = "".join(f"we O\nsaw O\n{name} B-PER\n\nwe O\nleft O\n{name} B-LOC\n\n" for name in ["Paris", "Jordan"] * 10)
VECTORS = "we 0 0 1\nsaw 1 0 0\nleft -1 0 0\nparis 0 1 0\njordan 0 1 0.1\n"
PARTS = ["vectors", "window", "sentences", "tally"]


def upload(client, text, format):
    sent = answer(client.post("/datasets", files={"file": ("a.txt", text.encode())}, data={"format": format}), 201)
    if "owner_token" in sent:
        client.headers["Authorization"] = f"Bearer {sent['owner_token']}"
    return sent["id"]


def test_the_default_run_learns_and_has_a_surface(client):
    run = start(client, kind="window", rate=0.02)
    assert (run["stop_reason"], run["metrics"]["train_f1"], run["spec"]["optimizer"]["name"]) == ("steps", 1, "adam")
    surface = answer(client.get(f"/runs/{run['id']}/surface", params={"plane": "pca", "resolution": 5}))
    assert min(map(min, surface["z"])) < max(map(max, surface["z"]))


@pytest.mark.parametrize("with_text", [True, False])
def test_a_stranger_forks_a_run_on_uploads_only_through_that_run(client, stranger, with_text):
    data = {"vectors": upload(client, VECTORS, "glove")} | ({"id": upload(client, TEXT, "conll")} if with_text else {})
    lender = start(client, kind="window", data=data, model={"width": 1}, steps=200)
    fork = {"kind": "window", "model": {"width": 3}, "stop": {"steps": 200}}
    assert stranger.post("/runs", json={**fork, "data": data}).status_code == 404
    borrowed, own = start(stranger, data=data | {"run": lender["id"]}, **fork), start(client, data=data, **fork)
    assert borrowed["weights"] == own["weights"]
    assert borrowed["metrics"]["train_loss"] < lender["metrics"]["train_loss"]


@pytest.mark.parametrize("loss", ["softmax", "max_margin"])
def test_a_diverged_run_keeps_its_pictures(client, loss):
    optimizer = {"name": "sgd", "learning_rate": 1e30}
    run = start(client, kind="window", loss=loss, optimizer=optimizer, model={"activation": "relu"})
    assert run["stop_reason"] == "diverged"
    body = {"run": run["id"], "steps": [run["step"]], "show": PARTS}
    [moment] = answer(client.post("/preview/moments", json=body))["items"]
    assert all(low < high for low, high in moment["vectors"]["ranges"])


def test_an_even_window_is_refused(client):
    refusal = client.post("/runs", json={"kind": "window", "model": {"width": 4}})
    assert "odd number" in str(answer(refusal, 422)["detail"])
