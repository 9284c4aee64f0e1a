"""Server-sent events."""

from tests.support import ENDLESS, SECONDS_LONG, answer, events, start


def joined(frames):
    return {name: [value for part in frames for value in part[name]] for name in frames[0]}


def test_a_stream_that_is_cut_off_resumes_without_gaps_or_repeats(client):
    run = start(client, wait=0, **SECONDS_LONG)
    with client.stream("GET", f"/runs/{run['id']}/events") as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        _, cursor, first = next(events(response))
    assert first["step"][-1] < run["planned_steps"]
    with client.stream("GET", f"/runs/{run['id']}/events", headers={"Last-Event-ID": cursor}) as response:
        *rest, (name, _, summary) = events(response)
    assert (name, summary["status"], summary["step"]) == ("end", "finished", run["planned_steps"])
    assert joined([first, *(data for _, _, data in rest)]) == answer(client.get(f"/runs/{run['id']}/frames"))


def test_a_replay_starts_after_any_step(client):
    run = start(client, steps=10)
    frames, end = events(client.get(f"/runs/{run['id']}/events?after=7"))
    assert (frames[2]["step"], frames[1], end[0]) == ([8, 9, 10], "10", "end")
    assert [name for name, _, _ in events(client.get(f"/runs/{run['id']}/events?after=10"))] == ["end"]


def test_a_watcher_hears_of_pause_resume_and_deletion(client):
    at = f"/runs/{start(client, wait=0, **ENDLESS)['id']}"
    with client.stream("GET", f"{at}/events") as response:
        news = ((name, data["status"]) for name, _, data in events(response) if name != "frames")
        client.post(f"{at}/pause")
        assert next(news) == ("status", "paused")
        client.post(f"{at}/resume")
        assert next(news) in [("status", "queued"), ("status", "running")]
        client.delete(at)
        assert list(news) == [("end", "deleted")]


def test_one_stream_carries_several_runs(client):
    ids = [start(client, steps=steps)["id"] for steps in (3, 5)]
    heard = list(events(client.get("/events", params={"run": [*ids, "gone"]}, headers={"Last-Event-ID": "1,3,-1"})))
    frames = {data["run"]: data["data"]["step"] for name, _, data in heard if name == "frames"}
    assert frames == {ids[0]: [2, 3], ids[1]: [4, 5]}
    assert [data["data"]["status"] for name, _, data in heard if name == "end"] == ["finished", "finished", "deleted"]
    assert heard[-1][1] == "3,5,-1"
