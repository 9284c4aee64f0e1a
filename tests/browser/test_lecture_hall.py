"""A class behind a real nginx, set up as the manual says: with TLS, and under a path."""

import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import trustme
from playwright.sync_api import expect

from benchmarks.serving import Server, free_port
from tests.browser.test_pages import serious_findings
from tests.support import ENDLESS, answer, events, eventually, start

pytestmark = pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not on the PATH")

KEY = "autumn-term"
MANUAL = Path(__file__).parents[2] / "docs" / "deployment.md"
TEMPORARY = "".join(f"{name}_temp_path .;" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))


@contextmanager
def nginx(folder, port):
    def listens():
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "errors"]) as process:
        try:
            eventually(listens)
            yield
        finally:
            process.kill()


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    """The server, and the files for its proxy."""
    folder, port, authority = tmp_path_factory.mktemp("nginx"), free_port(), trustme.CA()
    url = f"https://localhost:{port}/ravine"
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(folder / "tls.pem")
    authority.configure_trust(trust := ssl.create_default_context())
    with Server(options=["--public-url", url, "--class-key", KEY, "--workers", "1"]) as server:
        [site] = re.findall(r"```nginx(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
        site = site.replace("443", f"127.0.0.1:{port}").replace("8000", str(server.port))
        site = re.sub(r"/etc/ssl/example\.\w+", "tls.pem", site)
        main = "daemon off; master_process off; pid pid; events {}"
        (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {TEMPORARY} {site} }}")
        with httpx.Client(base_url=f"{url}/api/v1", verify=trust, trust_env=False, timeout=120) as client:
            client.headers["Ravine-Class-Key"] = KEY
            yield SimpleNamespace(server=server, url=url, client=client, proxy=lambda: nginx(folder, port))
        assert "Traceback" not in server.output, server.output


@pytest.fixture
def enter(visit, hall):
    return lambda path: visit(hall.url + path.removeprefix(hall.url), within=hall.url, ignore_https_errors=True)


def links_outside(visitor, hall):
    links = visitor.page.locator("a[href]").evaluate_all("(links) => links.map((each) => each.href)")
    return [link for link in links if not link.startswith(f"{hall.url}/")]


def test_scripts_get_public_links_and_unbuffered_streams(hall):
    assert f"Join link: {hall.url}/join?key={KEY}\n" in hall.server.output
    with hall.proxy():
        client = hall.client
        first, run = start(client), start(client, wait=0, **ENDLESS)
        assert first["url"] == f"{hall.url}/r/{first['id']}"
        assert answer(client.get("/runs?limit=1"))["next"].startswith(f"{hall.url}/api/v1/runs?")
        assert f"{hall.url}/api/v1/runs" in answer(client.get(f"/runs/{run['id']}/export/calls"))["curl"]
        assert client.get(f"{hall.url}/runs/").headers["location"] == f"{hall.url}/runs"
        assert answer(client.get(f"{hall.url}/openapi.json"))["servers"] == [{"url": "/ravine"}]
        answer(client.post("/datasets", files={"file": b"a,b\n" + b"1.000001,2.000002\n" * 70_000}), 201)
        answer(client.post("/runs", json={}, headers={"Origin": "https://elsewhere.example"}), 403)
        answer(client.post(f"/runs/{run['id']}/pause"))
        with client.stream("GET", f"/runs/{run['id']}/events") as response:
            assert next(data for name, _, data in events(response) if name != "frames") == {"status": "paused"}


def test_a_student_joins_and_shares_and_a_guest_looks_and_then_enters_the_key(hall, enter):
    with hall.proxy():
        student = enter(f"/join?key={KEY}").settle()
        assert student.page.url == f"{hall.url}/"
        flags = {(each["path"], each["secure"], each["httpOnly"]) for each in student.page.context.cookies()}
        assert flags == {("/ravine", True, True)}
        student.type("Learning rate", 0.2)
        link = student.settle().share()
        assert link.startswith(f"{hall.url}/r/")

        guest = enter(link).settle()
        dialog = guest.page.get_by_role("dialog", name="Class key")
        guest.seek(7)
        expect(dialog).to_have_count(0)
        guest.type("Learning rate", 0.1)
        dialog.get_by_role("textbox").fill("not-the-key")
        dialog.get_by_role("button", name="Join").click()
        expect(dialog).to_contain_text("not this class’s key")
        assert serious_findings(guest.page) == []
        dialog.get_by_role("textbox").fill(f"{hall.url}/join?key={KEY}")
        guest.page.keyboard.press("Enter")
        assert guest.settle().read("run.spec.optimizer.learning_rate") == 0.1
        assert guest.page.url.startswith(f"{hall.url}/#")

        sweep = answer(hall.client.post("/sweeps?wait=60", json={"base": {}, "vary": {"seed": [0, 1]}}), 201)
        pages = {
            link.replace("/r/", "/embed/"): ".panel canvas",
            sweep["url"]: "#cells a",
            f"{hall.url}/lessons/cashier": ".panel canvas",
            f"{hall.url}/lessons": "main img",
            f"{hall.url}/docs": ".opblock",
            f"{hall.url}/runs": ".gallery li",
        }
        for address, content in pages.items():
            student.page.goto(address)
            expect(student.page.locator(content).first).to_be_visible()
            assert [each for each in links_outside(student, hall) if "localhost" in each] == []

        student.page.get_by_text("Use these runs in another browser").click()
        student.button("Get a code").click()
        expect(student.page.locator("#code")).not_to_be_empty()
        guest.page.goto(f"{hall.url}/runs")
        guest.page.get_by_text("Use these runs in another browser").click()
        guest.labelled("Code").fill(student.page.locator("#code").inner_text())
        guest.button("Use the code").click()
        expect(guest.page.locator(".gallery li")).to_have_count(2)


@pytest.mark.parametrize(("expression", "panel"), [("x^2 + 9*y^2", "terrain"), ("sin(3*x) + x^2", "curve")])
@pytest.mark.thorough
def test_a_guest_sees_a_typed_surface(hall, visit, expression, panel):
    with hall.proxy():
        run = start(hall.client, kind="function", expression=expression, steps=5)
        guest = visit(run["url"], within=hall.url, ignore_https_errors=True).settle()
        assert max(len(trace.get("x") or []) for trace in guest.traces(panel)) > 100
        expect(guest.page.get_by_role("dialog")).to_have_count(0)


def test_after_a_dropped_connection_the_page_goes_on_with_no_gap_or_repeat(hall, enter):
    with hall.server.client(KEY) as direct:
        run = start(direct, wait=0, **ENDLESS)
        at = f"/runs/{run['id']}"
        with hall.proxy():
            guest = enter(run["url"])
            first = guest.until(lambda: guest.read("run?.frames.step.at(-1)"))
            guest.until(lambda: guest.read("run.frames.step.at(-1)") > first)
        expect(guest.notices).to_contain_text("Reconnecting")
        seen = guest.read("run.frames.step.at(-1)")
        eventually(lambda: answer(direct.get(at))["step"] > seen)
        answer(direct.post(f"{at}/cancel"))
        with hall.proxy():
            guest.until(lambda: guest.read("run.stopReason"))
            expect(guest.notices).not_to_contain_text("Reconnecting")
            frames = answer(direct.get(f"{at}/frames"))
            assert guest.read("[run.frames.step, run.frames.train_loss]") == [frames["step"], frames["train_loss"]]
