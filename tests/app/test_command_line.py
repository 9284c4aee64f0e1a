"""The `ravine` command, in the checkout and installed elsewhere."""

import json
import re
import shutil
import subprocess
import sysconfig
import venv

import psutil
import pytest
from uv import find_uv_bin

from benchmarks.serving import RAVINE, Server, free_port, plain_environment
from tests.support import ROOT, answer, eventually, spec_of, start, strict_json, thorough

SPEC = spec_of(steps=500, title="Schlucht, 谷", data={"name": "iris"}, model={"hidden": [40, 30]})


def ravine(*arguments, command=RAVINE, env=None, **options):
    env = plain_environment() | (env or {})
    return subprocess.run([command, *arguments], capture_output=True, env=env, timeout=120, **options)


@pytest.mark.parametrize("encoding", [thorough("utf-8"), "utf-8-sig", thorough("utf-16")])
def test_run_prints_what_the_server_would_make(client, tmp_path, encoding):
    (tmp_path / "spec.json").write_text(json.dumps(SPEC, ensure_ascii=False, indent=2), encoding, newline="\r\n")
    done = ravine("run", tmp_path / "spec.json", check=True)
    local, served = strict_json(done.stdout), start(client, **SPEC)
    assert local == {name: served[name] for name in local} | {"id": None, "url": None}
    assert "owner_token" not in local
    assert b"100%" in done.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"seed": }', "line 1"),
        (b'{"title": "\xe9"}', "utf-8"),
        (b"[" * 100_000, "JSON"),
        (b'{"stop": {"steps": -1}}', "stop.steps"),
        (b'{"model": {"weights": [1]}}', "model.weights"),
    ],
    ids=range(5),
)
def test_run_names_the_cause_of_a_refusal(content, cause):
    done = ravine("run", "-", input=content)
    assert (done.returncode, done.stdout) == (1, b"")
    assert cause in done.stderr.decode()
    assert b"Traceback" not in done.stderr


def test_bare_ravine_serves_as_the_variables_say_and_options_win():
    variables = {"RAVINE_WORKERS": "1", "RAVINE_ALLOWED_HOST": "a.example b.example", "RAVINE_HOST": "127.0.0.1"}
    with Server(env=variables, command=[RAVINE]) as server, server.client() as client:
        assert (server.data_dir / "ravine.sqlite").exists()
        answer(client.get("/health", headers={"Host": "b.example"}))
        assert sum("spawn_main" in " ".join(child.cmdline()) for child in psutil.Process(server.pid).children()) == 1
    server = Server(env={"RAVINE_PORT": "1"})
    server.options = ["--port", str(server.port)]
    with server.start(["warming", "ready"]):
        assert server.url in server.output


def test_a_taken_port_or_folder_is_explained(server, tmp_path):
    taken = ravine("serve", "--no-browser", "--port", str(server.port), "--data-dir", tmp_path)
    assert b"another --port" in taken.stderr
    taken = ravine("serve", "--no-browser", "--port", str(free_port()), "--data-dir", server.data_dir)
    assert b"another --data-dir" in taken.stderr


def test_ctrl_c_while_compiling_is_clean(tmp_path):
    with Server(env={"NUMBA_CACHE_DIR": str(tmp_path)}).start(["warming"]) as server:
        eventually(lambda: len(psutil.Process(server.pid).children()) > 1)
        assert server.stop() == 0
        assert not list(tmp_path.rglob("complete")), "it waited for the compiler"
        assert len(server.output.splitlines()) == 1, server.output


@pytest.mark.parametrize("source", [thorough("wheel"), "git"])
def test_it_works_installed_outside_the_checkout(tmp_path, source):
    """The libraries are borrowed from this environment, which spares a download. Ravine itself is not.

    The wheel makes a true first start, which says that it is warming and keeps requests waiting.
    """

    def call(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    copy = tmp_path / "copy"
    for name in ("app", "engine", "static", "templates"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    if source == "wheel":
        call(find_uv_bin(), "build", "-q", "--out-dir", tmp_path, copy)
        [package] = tmp_path.glob("*.whl")
    else:
        for command in ("init -q", "add .", "-c user.name=test -c user.email=test@localhost commit -qm Copy"):
            call("git", "-C", copy, *command.split())
        package = f"git+{copy.as_uri()}"
    venv.create(tmp_path / "env", symlinks=True)
    python, command = tmp_path / "env/bin/python", tmp_path / "env/bin/ravine"
    call(find_uv_bin(), "pip", "install", "-q", "--no-deps", "--python", python, package)
    shutil.rmtree(copy)
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert call(python, "-c", "import app; print(app.__file__)").startswith(str(packages))

    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} if source == "wheel" else {"NUMBA_DISABLE_JIT": "1"}
    spec = spec_of(0.1, 3, data={"name": "engel"})
    at_first = ["warming" if source == "wheel" else "ready"]
    with Server(command=[command], env=cache).start(at_first) as server, server.client() as client:
        run = start(client, **spec)
        assert (run["status"], answer(client.get("/health"))) == ("finished", {"status": "ready"})
        page = client.get(run["url"])
        assert page.status_code == client.get(f"{server.url}/").status_code == 200
        assets = re.findall(r'(?:src|href)="(/(?:static|vendor)/[^"]+)"', page.text)
        assert any(asset.endswith(".js") for asset in assets)
        assert {client.get(server.url + asset).status_code for asset in assets} == {200}
    done = ravine("run", "-", command=command, input=json.dumps(spec).encode(), cwd=tmp_path, env=cache, check=True)
    assert strict_json(done.stdout)["weights"] == run["weights"]
