"""A real `ravine serve` process on loopback, for benchmarks and tests."""

import os
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import httpx
import psutil

RAVINE = Path(sys.executable).with_name("ravine")
PATIENCE = 120  # seconds; a first start compiles the engine
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def plain_environment() -> dict[str, str]:
    """This process's variables, without any that would set Ravine's options."""
    return {name: value for name, value in os.environ.items() if not name.startswith("RAVINE_")}


class Memory(NamedTuple):
    """In MB. Proportional set sizes count a shared library once. Resident sizes count it in each process again."""

    proportional: float
    resident: float


class Server:
    """Without a `data_dir` it uses a temporary one, which is removed when the `with` block ends."""

    def __init__(
        self,
        data_dir: Path | None = None,
        options: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        command: Sequence[str | Path] = (RAVINE, "serve"),
    ) -> None:
        self._scratch = Path(tempfile.mkdtemp(prefix="ravine-"))
        self.data_dir = data_dir or self._scratch / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command, self.options = command, options
        settings = {"RAVINE_PORT": str(self.port), "RAVINE_DATA_DIR": str(self.data_dir), "RAVINE_NO_BROWSER": "1"}
        self._env = plain_environment() | settings | dict(env or {})
        self.process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        assert self.process, "the server has not been started"
        return self.process.pid

    @property
    def output(self) -> str:
        """All that it has printed, over every start."""
        return (self._scratch / "output").read_text("utf-8")

    def memory(self) -> Memory:
        """Of the server and its workers together."""
        process = psutil.Process(self.pid)
        sizes = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
        return Memory(sum(size.pss for size in sizes) / 1e6, sum(size.rss for size in sizes) / 1e6)

    def spawn(self) -> subprocess.Popen[bytes]:
        with (self._scratch / "output").open("ab") as output:
            self.process = subprocess.Popen(
                [*self.command, *self.options],
                env=self._env,
                cwd=self._scratch,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        return self.process

    def start(self, until: Sequence[str] = ("ready",)) -> Self:
        """Returns once /health gives one of these statuses."""
        process, deadline = self.spawn(), time.monotonic() + PATIENCE
        with self.client() as client:
            while process.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    if client.get("/health").json()["status"] in until:
                        return self
                time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.output}")

    def kill(self) -> None:
        """SIGKILL, to the server alone: its workers must notice by themselves."""
        if self.process:
            self.process.kill()
            self.process.wait()

    def stop(self) -> int | None:
        """Ctrl+C as a terminal sends it, to the server and its workers. Returns the exit status."""
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
            try:
                self.process.wait(30)
            finally:
                self.kill()
        return self.process.returncode if self.process else None

    def restart(self) -> Self:
        """On the same port and folder."""
        self.stop()
        return self.start()

    def client(self, class_key: str | None = None) -> httpx.Client:
        """For paths under /api/v1. It speaks plain HTTP, and is spared loading the certificates."""
        headers = {"Ravine-Class-Key": class_key} if class_key else {}
        return httpx.Client(
            base_url=f"{self.url}/api/v1", headers=headers, timeout=PATIENCE, trust_env=False, verify=_NO_TLS
        )

    def __enter__(self) -> Self:
        return self if self.process else self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self._scratch)
