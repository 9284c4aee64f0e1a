"""Starting, reading and managing runs."""

import numpy as np
import pytest
import safetensors.numpy
from pytest import approx

from app.routes.answers import Run, RunList
from tests.support import ENDLESS, SECONDS_LONG, answer, eventually, inline, start, trained

CASHIER = {"data": inline([[2, 5, 3]], [850]), "model": {"bias": False, "weights": [50, 50, 50]}, "rate": 1 / 35}


def step_of(client, run):
    return answer(client.get(f"/runs/{run['id']}"))["step"]


def test_a_run_has_the_documented_shape(client, server):
    run = start(client, **CASHIER, steps=1, title="Cashier")
    assert set(Run.model_validate(run).model_fields_set) == set(run) == set(Run.model_fields)
    assert (run["status"], run["stop_reason"], run["step"]) == ("finished", "steps", 1)
    assert run["url"] == f"{server.url}/r/{run['id']}"
    assert run["weights"] == approx([70, 100, 80])
    assert run["metrics"]["train_loss"] == approx(30**2 / 2)
    assert answer(client.get(f"/runs/{run['id']}")) | {"owner_token": run["owner_token"]} == run


def test_an_empty_spec_is_resolved_into_one_that_gives_the_same_run(client):
    run = start(client)
    assert isinstance(run["spec"]["optimizer"]["learning_rate"], float)
    again = start(client, **run["spec"])
    assert (again["spec"], again["weights"]) == (run["spec"], run["weights"])


def test_frames_and_steps_are_the_engines(client):
    fields = {"data": {"name": "circle"}, "model": {"hidden": [9, 9]}, "steps": 30_000}
    run, local = start(client, **fields), trained(**fields)
    frames = answer(client.get(f"/runs/{run['id']}/frames"))
    assert frames == {"step": local.log.steps.tolist(), **{k: v.tolist() for k, v in local.log.metrics.items()}}
    weights = answer(client.get(f"/runs/{run['id']}/frames?weights=true"))["weights"]
    assert len(weights) == len(frames["step"])
    assert [each for each in weights if each] == local.snapshots.tolist()
    opened = answer(client.get(f"/runs/{run['id']}/steps/12345"))
    assert opened["weights"] == local.weights_at(12_345).tolist()
    assert opened["gradient"] == local.learner.objective_at(0).gradient(local.weights_at(12_345)).tolist()
    assert (opened["recomputed"], opened["agrees"], opened["warning"]) == (True, True, None)


def test_the_cashiers_geometry(client):
    at = f"/runs/{start(client, **CASHIER, steps=1)['id']}"
    surface = answer(client.get(f"{at}/surface?i=0&j=2&step=0&resolution=4"))
    assert surface["z"] == approx((2 * np.array(surface["x"]) + 250 + 3 * np.c_[surface["y"]] - 850) ** 2 / 2)
    binary = client.get(f"{at}/surface?i=0&j=2&step=0&resolution=4", headers={"Accept": "application/octet-stream"})
    arrays = {name: array.tolist() for name, array in safetensors.numpy.load(binary.content).items()}
    assert arrays == {name: surface[name] for name in ("x", "y", "z", "origin", "u", "v")}
    cut = answer(client.get(f"{at}/cut?step=0&direction=1&direction=1&direction=0&resolution=3"))
    assert (cut["slope"], cut["curvature"], cut["z"][1]) == approx((-350 * 7, 49, 350**2 / 2))
    curvature = answer(client.get(f"{at}/curvature"))
    assert curvature["eigenvalues"] == approx([38, 0, 0])
    assert curvature["condition_number"] is None
    assert answer(client.get(f"{at}/sharpness"))["sharpness"] == approx([38, 38])
    assert answer(client.get(f"{at}/layers"))["gradient_norm"][0] == approx(np.sqrt(38) * np.array([350, 30]))


def test_pausing_and_resuming_changes_nothing(client):
    run = start(client, wait=0, **SECONDS_LONG)
    eventually(lambda: step_of(client, run))
    paused = answer(client.post(f"/runs/{run['id']}/pause"))
    assert paused["status"] == "paused"
    assert answer(client.get(f"/runs/{run['id']}?wait=0.2")) == paused
    for action in ["resume", "resume", "pause"] * 5 + ["resume"]:
        answer(client.post(f"/runs/{run['id']}/{action}"))
    local = trained(**SECONDS_LONG)
    assert answer(client.get(f"/runs/{run['id']}?wait=60"))["weights"] == local.state.frame_weights.tolist()
    assert answer(client.get(f"/runs/{run['id']}/frames"))["train_loss"] == local.log.metrics["train_loss"].tolist()


def test_a_cancelled_run_keeps_what_it_had_and_stays_ended(client):
    run = start(client, wait=0, **ENDLESS)
    eventually(lambda: step_of(client, run))
    cancelled = answer(client.post(f"/runs/{run['id']}/cancel"))
    assert (cancelled["status"], cancelled["stop_reason"]) == ("finished", "cancelled")
    assert answer(client.post(f"/runs/{run['id']}/resume")) == cancelled
    last = answer(client.get(f"/runs/{run['id']}/steps/{cancelled['step']}"))
    assert (last["weights"], last["metrics"]) == (cancelled["weights"], cancelled["metrics"])


def test_long_runs_do_not_starve_a_short_one(client):
    long_runs = [start(client, wait=0, **ENDLESS) for _ in range(5)]
    assert start(client, steps=10)["status"] == "finished"
    assert eventually(lambda: all(step_of(client, run) for run in long_runs))


def test_renaming_keeps_text_as_it_is_and_the_rest_of_the_spec(client):
    run, title = start(client, rate=1e-7), '</script> "Ärger" \'); DROP TABLE runs; -- 谷'
    renamed = answer(client.patch(f"/runs/{run['id']}", json={"title": title}))
    assert (renamed["title"], renamed["spec"]) == (title, run["spec"] | {"title": title})


def test_a_fork_is_the_forkers_own(client, stranger):
    run = start(client, steps=20)
    same = answer(stranger.post(f"/runs/{run['id']}/fork?wait=60"), 201)
    assert (same["weights"], same["parent_id"], same["owned"]) == (run["weights"], run["id"], True)
    assert answer(client.get(f"/runs/{same['id']}"))["parent_id"] is None
    changed = answer(client.post(f"/runs/{run['id']}/fork?wait=60", json={"set": {"stop.steps": 5}}), 201)
    assert changed["step"] == 5


@pytest.mark.parametrize("fields", [{}, ENDLESS], ids=["finished", "running"])
def test_a_deleted_run_is_gone_and_leaves_shared_data_to_others(client, fields):
    kept, run = start(client), start(client, wait=0.1, **fields)
    answer(client.get(f"/runs/{run['id']}/frames"))
    assert client.delete(f"/runs/{run['id']}").status_code == 204
    for path in ("", "/frames", "/steps/0", "/surface", "/cut", "/curvature", "/layers", "/sharpness", "/events"):
        assert "no run" in answer(client.get(f"/runs/{run['id']}{path}"), 404)["detail"]
    answer(client.get(f"/runs/{kept['id']}/curvature"))


def test_the_list_is_paged_newest_first_without_drafts(client):
    ids = [start(client, steps=0)["id"] for _ in range(5)]
    start(client, query={"saved": False})
    pages = [answer(client.get("/runs?limit=2"))]
    while pages[-1]["next"]:
        pages.append(answer(client.get(pages[-1]["next"])))
    assert [run.id for page in pages for run in RunList.model_validate(page).items] == ids[::-1]
    assert len(pages) == 3


def test_divergence_is_a_result(client):
    run = start(client, rate=50)
    assert (run["status"], run["stop_reason"]) == ("finished", "diverged")
    assert None not in [*run["weights"], *run["metrics"].values()]


def test_the_server_describes_itself(client, server):
    assert answer(client.get("/health")) == {"status": "ready"}
    assert answer(client.get("/catalog"))["data_sets"]["digits"]["classes"] == 10
    assert "/api/v1/runs" in answer(client.get(f"{server.url}/openapi.json"))["paths"]
