"""The diagnosis over HTTP."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import ENDLESS, answer, eventually, inline, spec_of, start

CIRCLE = {"data": {"name": "circle"}, "model": {"hidden": [6, 4]}}
STATE = (Path(__file__).parents[2] / "static" / "state").as_uri()
FIELDS = {"code", "message", "exact", "fix", "fix_title", "fix_result"}


def stored(client, run):
    return answer(client.get(f"/runs/{run['id']}/diagnosis"))["findings"]


def previewed(client, run):
    return answer(client.post("/preview/diagnosis", json={"run": run}))["findings"]


def test_a_fix_can_be_posted_and_does_what_was_promised(client):
    run = start(client, rate=3, steps=200)
    [finding] = stored(client, run)
    assert set(finding) == FIELDS
    assert (finding["code"], finding["exact"]) == ("rate_too_high", True)
    limit = answer(client.get(f"/runs/{run['id']}/curvature"))["max_stable_rate"]
    assert f"The rate 3 is above 2/λmax = {limit:.3g}" in finding["message"]

    fixed = start(client, **finding["fix"])
    assert (fixed["stop_reason"], fixed["title"]) == ("steps", finding["fix_title"])
    assert f"reaches {fixed['metrics']['train_loss']:.3g}" in finding["fix_result"]
    assert stored(client, fixed) == []


def test_a_stored_run_and_its_preview_agree_for_anyone(client, stranger):
    spec = spec_of(rate=0.1, data=inline([[0, 0], [0, 1], [1, 0], [1, 1]], list("abba")))
    spec["model"] = {"hidden": [4], "init": "zeros"}
    run = start(client, **spec)
    findings = stored(stranger, run)
    assert [finding["code"] for finding in findings] == ["symmetric_start"]
    assert findings[0]["fix"]["data"]["y"] == list("abba")
    assert findings == previewed(stranger, run["id"]) == previewed(stranger, spec)


def test_the_default_run_gets_no_alarm(client):
    assert previewed(client, {}) == stored(client, start(client)) == []


@pytest.mark.skipif(not shutil.which("node"), reason="the presets are JavaScript")
def test_no_preset_of_the_playground_gets_an_alarm(client):
    script = f"""
        const [{{ allPresets }}, {{ state }}] = [await import("{STATE}/presets.js"), await import("{STATE}/store.js")];
        const {{ REMEDY_PRESETS }} = await import("{STATE}/remedies.js");  // These overfit on purpose.
        const plain = Object.entries(allPresets()).filter(([name]) => !(name in REMEDY_PRESETS));
        state.catalog = {client.get("/catalog").text};
        console.log(JSON.stringify(plain.flatMap(([, preset]) => preset.specs())));"""
    specs = json.loads(subprocess.check_output(["node", "--input-type=module"], input=script.encode()))
    assert len(specs) >= 10
    assert [(spec, findings) for spec in specs if (findings := previewed(client, spec))] == []


def test_an_unfinished_run_is_judged_as_far_as_it_has_got(client):
    run = start(client, wait=0, **CIRCLE, **ENDLESS | {"rate": 1e-12})
    eventually(lambda: answer(client.get(f"/runs/{run['id']}"))["step"] > 1000)
    for action in ("pause", "cancel"):
        answer(client.post(f"/runs/{run['id']}/{action}"))
        [finding] = stored(client, run)
        assert finding["code"] == "rate_too_low"
        assert finding["fix_result"].startswith("In its first")


@pytest.mark.parametrize(("rate", "codes"), [(0.1, []), (3, ["rate_too_high"])])
def test_a_run_of_no_steps_gets_only_what_is_certain_and_no_untried_fix(client, rate, codes):
    findings = stored(client, start(client, rate=rate, steps=0))
    assert [finding["code"] for finding in findings] == codes
    assert all(finding["fix"] is finding["fix_title"] is finding["fix_result"] is None for finding in findings)


def test_bad_requests_are_refused(client):
    answer(client.get("/runs/nothing/diagnosis"), 404)
    answer(client.post("/preview/diagnosis", json={"run": "nothing"}), 404)
    answer(client.post("/preview/diagnosis", json={"run": {"batch_size": 0}}), 422)
    answer(client.post("/preview/diagnosis", json={}), 422)
