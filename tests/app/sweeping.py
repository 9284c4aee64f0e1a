"""Short ways to drive sweeps through a server."""

from tests.support import SECONDS_LONG, answer, spec_of

# Several pieces long, also on a cluster. Each cell is chaotic, so that one wrong bit would show at the end.
LONG_CELLS = {
    "base": spec_of(**SECONDS_LONG | {"steps": 80_000}),
    "vary": {"model.hidden": [[units, 8] for units in range(1, 9)]},
}
ENDLESS_CELLS = {"base": spec_of(0.001, 10**9, batch_size=1), "vary": {"seed": [0, 1, 2, 3]}}


def _created(client, response):
    made = answer(response, 201)
    if "owner_token" in made:
        client.headers["Authorization"] = f"Bearer {made['owner_token']}"
    return made


def start_sweep(client, wait=90, **fields):
    """POST a sweep. The client acts as its owner from then on."""
    return _created(client, client.post("/sweeps", params={"wait": wait}, json=fields))


def upload(client, content):
    return _created(client, client.post("/datasets", files={"file": ("table.csv", content)}))["id"]


def table_csv(rows, names=("a", "b", "secret", "y")):
    return "\n".join(",".join(map(str, row)) for row in [names, *rows.tolist()]).encode()


def outcomes(sweep):
    assert (sweep["status"], sweep["stop_reason"]) == ("finished", "completed"), sweep["error"]
    assert [result["cell"] for result in sweep["results"]] == list(range(sweep["cells"]))
    return sweep["results"]
