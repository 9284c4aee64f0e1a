"""Start a server from the command line, and say plainly why if that is not possible."""

import socket
import sys
import threading
import webbrowser
from contextlib import closing, suppress

import uvicorn

from app.server import create_app
from app.services import Services
from app.settings import Settings
from app.store.database import Database, StoreError
from app.work import cluster


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, services: Services) -> None:
        super().__init__(config)
        self.services = services

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.services.supervisor.release_watchers()  # Open streams would hold the shutdown up.
        await super().shutdown(sockets)


def launch(settings: Settings, open_browser: bool) -> None:
    six = ":" in settings.host
    try:
        listener = socket.create_server(
            (settings.host, settings.port), family=socket.AF_INET6 if six else socket.AF_INET
        )
    except OSError as error:
        sys.exit(f"Cannot listen on {settings.host}, port {settings.port}: {error.strerror}. Try another --port.")
    try:
        if settings.scheduler:
            cluster.check(settings.scheduler)
        database = Database(settings.data_dir)
    except (cluster.ClusterError, StoreError) as error:
        sys.exit(str(error))

    name = "localhost" if settings.host in ("0.0.0.0", "::") else f"[{settings.host}]" if six else settings.host
    url = f"http://{name}:{settings.port}/"
    print(f"Ravine is at {url} and keeps its runs in {settings.data_dir}. Ctrl+C stops it.", file=sys.stderr)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    services = Services(settings, database)
    config = uvicorn.Config(create_app(services), log_level="warning", timeout_graceful_shutdown=3, ws="none")
    with closing(database), suppress(KeyboardInterrupt):
        _Server(config, services).run([listener])
