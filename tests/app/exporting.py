"""Runs of every kind, and ways to take their exports apart."""

import base64
import gzip
import io
import json
import re
import zipfile

from app.encoding import pack, unpack
from tests.support import answer

FEW = {"stop": {"steps": 20}}
MOONS = {"data": {"name": "moons", "points": 40}, "model": {"hidden": [3]}, **FEW}
RUNS = {
    "network": {**MOONS, "optimizer": {"name": "adam"}, "edits": [{"step": 5, "set": {"batch_size": 3}}]},
    "ensemble": {**MOONS, "ensemble": {"members": 2}},
    "posterior": {"data": {"points": 10}, "posterior": {"samples": 3}, **FEW},
    "function": {"kind": "function", **FEW},
    "perceptron": {"kind": "perceptron"},
    "rnn": {"kind": "rnn", "data": {"task": "addition", "sequences": 20}, **FEW},
    "window": {"kind": "window", "data": {"sentences": 20}, **FEW},
    "hopfield": {"kind": "hopfield"},
    "general": {"kind": "boltzmann", **FEW},
    "restricted": {"kind": "boltzmann", "machine": "restricted", "rule": "pcd", **FEW},
    "stack": {"kind": "boltzmann", "model": {"hidden": [4, 3]}, "pretraining": {"steps": 5}, **FEW},
}
NASTY = "</script><img src=x onerror=alert(1)>'\"\\ $(touch pwned) `id` !! {{7*7}}\nSPEC\n'''é\u202e😀"


def export(client, run, name, **query):
    response = client.get(f"/runs/{run['id']}/export/{name}", params=query)
    assert response.status_code == 200, response.text
    return response.content


def send(client, content):
    return client.post("/runs/import", files={"file": ("run.ravine", content)})


def imported(client, content):
    run = answer(send(client, content), 201)
    if "owner_token" in run:
        client.headers["Authorization"] = f"Bearer {run['owner_token']}"
    return run


def refusal(client, content):
    [error] = answer(send(client, content), 422)["detail"]
    return error["msg"]


def opened(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        arrays = unpack(archive.read("arrays.safetensors"))
        return json.loads(archive.read("run.json")), {name: array.copy() for name, array in arrays.items()}


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def closed(description, arrays):
    return zipped({"run.json": json.dumps(description), "arrays.safetensors": pack(arrays)})


def answers_in(page):
    [packed] = re.findall(rb'id="packed-answers">([^<]*)<', page)
    return json.loads(gzip.decompress(base64.b64decode(packed)))
