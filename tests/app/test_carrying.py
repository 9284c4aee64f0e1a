"""Owners take their runs to another browser, and a whole server's to a backup."""

import subprocess

from benchmarks.serving import RAVINE, Server, plain_environment
from tests.support import ENDLESS, answer, eventually, sql, start


def listed(client, kind="runs"):
    return {each["id"] for each in answer(client.get(f"/{kind}"))["items"]}


def test_a_code_makes_two_owners_one_and_loses_nothing(server, client, stranger):
    at_school, at_home = start(client)["id"], start(stranger)["id"]
    upload = answer(stranger.post("/datasets", files={"file": b"a,b\n1,2\n3,5\n"}), 201)["id"]
    code = answer(client.post("/owner/code"), 201)["code"]
    assert "your own" in answer(client.post("/owner/join", json={"code": code}), 422)["detail"][0]["msg"]
    answer(stranger.post("/owner/join", json={"code": f" {code.upper().replace('-', ' ')}"}), 201)
    later = start(stranger)["id"]
    assert listed(client) == listed(stranger) == {at_school, at_home, later}
    assert listed(client, "datasets") == {upload}
    assert stranger.delete(f"/runs/{at_school}").status_code == 204
    with server.client() as third:
        assert "used up" in answer(third.post("/owner/join", json={"code": code}), 422)["detail"][0]["msg"]
        own, code = start(third)["id"], answer(third.post("/owner/code"), 201)["code"]
        stored = b"".join(path.read_bytes() for path in server.data_dir.glob("ravine.sqlite*"))
        assert code.replace("-", "").encode() not in stored
        answer(client.post("/owner/join", json={"code": code}), 201)
        assert listed(stranger) == listed(third) == {at_home, later, own}


def test_an_old_or_replaced_code_is_refused(server, client, stranger):
    start(client)
    replaced, old = (answer(client.post("/owner/code"), 201)["code"] for _ in range(2))
    answer(stranger.post("/owner/join", json={"code": replaced}), 422)
    sql(server.data_dir, "UPDATE owners SET code_expires_at = code_expires_at - 7 * 24 * 3600")
    answer(stranger.post("/owner/join", json={"code": old}), 422)


def back_up(source, copy):
    command = [RAVINE, "backup", copy, "--data-dir", source]
    return subprocess.run(command, capture_output=True, text=True, env=plain_environment())


def test_a_backup_made_while_serving_is_restored(own_server, tmp_path):
    with own_server.client() as client, own_server.client() as other_browser:
        finished, running = start(client), f"/runs/{start(client, wait=0, **ENDLESS)['id']}"
        upload = answer(client.post("/datasets", files={"file": b"a,b\n1,2\n3,5\n"}), 201)["id"]
        code = answer(client.post("/owner/code"), 201)["code"]
        token = answer(other_browser.post("/owner/join", json={"code": code}), 201)["owner_token"]
        reached = eventually(lambda: answer(client.get(running))["step"])
        assert "Saved runs: 2" in back_up(own_server.data_dir, tmp_path / "copy").stderr
        frames = answer(client.get(f"{running}/frames"))
    own_server.stop()
    assert "not empty" in back_up(own_server.data_dir, tmp_path / "copy").stderr
    assert "no runs" in back_up(tmp_path / "nothing", tmp_path / "other").stderr
    [(copied,)] = sql(tmp_path / "copy", "SELECT step FROM runs WHERE status = 'running'")
    assert copied >= reached

    with Server(tmp_path / "copy") as restored, restored.client() as client:
        client.headers["Authorization"] = f"Bearer {token}"
        assert answer(client.get(f"/runs/{finished['id']}"))["weights"] == finished["weights"]
        assert client.get(f"/datasets/{upload}/file").content == b"a,b\n1,2\n3,5\n"
        eventually(lambda: answer(client.get(running))["step"] > max(copied, frames["step"][-1]))
        assert answer(client.get(f"{running}/frames"))["train_loss"][: len(frames["step"])] == frames["train_loss"]
