"""Markup, formulas and terminal escapes in every text that a user can give stay text in whatever leaves the server."""

import csv
import io
import json
import re
import unicodedata
from html import unescape
from html.parser import HTMLParser

import pytest

from app.client import Client
from tests.app.exporting import NASTY, answers_in, export
from tests.app.test_command_line import ravine
from tests.engine.test_tables_workbooks import workbook
from tests.support import answer, start

WORD = "=<s>Ω%{x}&lt;\"'</s>"  # short enough to be shown whole, and one word of a tagged text
TEXT = f"{WORD} [bold]**a**[/] \x1b[2J\x9b2J\x1b]0;x\x07 <a href='/x'> {NASTY}"


def uploaded(client, content, format="table", name=TEXT):
    found = answer(client.post("/datasets", files={"file": (name, content)}, data={"format": format}), 201)
    if "owner_token" in found:
        client.headers["Authorization"] = f"Bearer {found['owner_token']}"
    return found["id"]


def tagged():
    return f"we O\nsaw O\n{WORD} B-{WORD}\n\n" * 10


def tags_in(html):
    parser, found = HTMLParser(), set()
    parser.handle_starttag = lambda tag, attributes: found.add((tag, *(name for name, _ in attributes)))
    parser.feed(html)
    return found


def cells_in(response):
    assert response.status_code == 200, response.text
    return [cell for row in csv.reader(io.StringIO(response.content.decode("utf-8-sig"), newline="")) for cell in row]


def controls_in(text):
    return {sign for sign in text if unicodedata.category(sign) == "Cc"} - {"\n"}


def spec_with(text):
    data = {"x": [[0, 1], [1, 0], [2, 2]], "y": [text, f"@{text}", text], "names": [text, f"+{text}", f"-{text}"]}
    return {"title": text, "data": data, "stop": {"steps": 3}}


def test_pages_and_downloads(client, server):
    documents = {}
    for text in ("plain", TEXT):
        run = start(client, **spec_with(text))
        share = answer(client.post("/shares", json={"runs": [run["id"]], "view": {"options": {text: text}}}), 201)
        body = {
            "title": text,
            "base": spec_with(text),
            "vary": {"title": [text, f"\t{text}"], "data.names.0": [f" {text}"]},
        }
        sweep = answer(client.post("/sweeps?wait=30", json=body), 201)
        links = [run["url"], share["url"], sweep["url"], f"{server.url}/embed/{run['id']}", f"{server.url}/runs"]
        pages = [client.get(link).raise_for_status().text for link in links]
        offline = client.post("/exports/page", json={"runs": [run["id"]], "show": [], "pictures": []})
        missing = client.get(f"{server.url}/lessons/{WORD.replace('/', '').replace('%', '%25')}").text
        documents[text] = list(map(tags_in, [*pages, offline.text, missing]))
    assert "Ω" not in export(client, run, "train.py").decode()
    assert documents[TEXT] == documents["plain"]
    assert answers_in(offline.content)["runs"][0]["spec"]["title"] == TEXT

    as_csv = {"Accept": "text/csv"}
    predicted = cells_in(client.post(f"/runs/{run['id']}/predict", json={"rows": [[1, 2]]}, headers=as_csv))
    results = cells_in(client.get(f"/sweeps/{sweep['id']}/results.csv"))
    for cells in (predicted, results):
        assert f"'{TEXT}" in cells
        assert not [cell for cell in cells if "Ω" in cell and cell.lstrip()[0] in "=+-@"]


def test_the_names_of_files_and_sheets(client):
    content = workbook(**{"=<s>Ω'a": [["x", "y"], [1, 2], [3, 4]]})
    upload_id = uploaded(client, content, name=f"{WORD}; filename=x.exe.xlsx")
    assert answer(client.get(f"/datasets/{upload_id}"))["worksheets"] == ["=<s>Ω'a"]
    for each in (upload_id, uploaded(client, "x\n1\n", name="a\r\nSet-Cookie: b=c")):
        headers = client.get(f"/datasets/{each}/file").headers
        assert re.fullmatch(r"attachment; filename\*=UTF-8''[\w%.~-]+", headers["Content-Disposition"])


def labels_in(part):
    if isinstance(part, dict | list):
        return [label for inner in (part.values() if isinstance(part, dict) else part) for label in labels_in(inner)]
    return [part] if isinstance(part, str) and "Ω" in part else []


def test_the_clients_figures_and_notebook_display(server):
    with Client(server.url) as client:
        base, vary = spec_with(TEXT), {"title": [TEXT, "b"], "data.names.0": [TEXT, "b"], "batch_size": [1, 2]}
        jobs = [client.start(base)]
        jobs += [client.sweep(base, dict(list(vary.items())[:count]), title=TEXT) for count in (1, 2, 3)]
        for job in jobs:
            shown = job.wait(progress=False)._repr_mimebundle_()
            assert tags_in(shown["text/html"]) == {("p",), ("a", "href", "target")}
            assert TEXT in unescape(shown["text/html"])
            assert not controls_in(repr(job))
            labels = labels_in(shown["application/vnd.plotly.v1+json"])
            assert labels
            for label in labels:  # Plotly decodes these entities and numbered ones, and shows any other as it stands.
                assert "<s>" not in label
                assert set(re.findall(r"&([a-z]+);", label)) <= {"lt", "gt", "amp"}
                assert WORD in unescape(label).replace('\\"', '"')  # A cell's values are shown as JSON.


@pytest.mark.parametrize("on_server", [False, True])
def test_the_command_line(server, tmp_path, on_server):
    """A terminal obeys control characters, so none may reach it from a spec or table that someone else wrote."""
    options = ["--server", server.url] if on_server else []
    (good := tmp_path / "good.json").write_text(json.dumps(spec_with(TEXT)))
    (bad := tmp_path / "bad.json").write_text(json.dumps({TEXT: 1}))
    done = ravine("run", good, *options, check=True)
    assert json.loads(done.stdout)["title"] == TEXT
    refused = ravine("run", bad, *options)
    assert f"{WORD} [bold]**a**[/]" in refused.stderr.decode()
    assert not controls_in((done.stdout + refused.stderr).decode())
