"""Start a server from the command line, and say plainly why if that is not possible."""

import gc
import socket
import sys
import threading
import webbrowser
from contextlib import closing, suppress
from dataclasses import replace
from ipaddress import ip_address

import psutil
import uvicorn

from app.access import class_key
from app.server import create_app
from app.services import Services
from app.settings import Settings
from app.store.database import Database, StoreError
from app.work import cluster

BACKLOG = 2048  # connections that may wait to be accepted
STALLED = 60_000  # milliseconds after which a reader that takes nothing is dropped
OPEN_FILES = 10_240


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, services: Services) -> None:
        super().__init__(config)
        self.services = services

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.services.supervisor.watchers.release()
        self.services.supervisor.foreground.close()
        await super().shutdown(sockets)


def launch(settings: Settings, open_browser: bool) -> None:
    listener = _listen(settings.host, settings.port)
    try:
        if settings.scheduler:
            cluster.check(settings.scheduler)
        database = Database(settings.data_dir)
    except (cluster.ClusterError, StoreError) as error:
        sys.exit(str(error))
    if settings.is_shared and not settings.class_key:
        try:
            settings = replace(settings, class_key=class_key.kept_key(settings.data_dir))
        except (OSError, ValueError) as error:
            sys.exit(f"Cannot keep the class key in {settings.data_dir / class_key.FILE}: {error}")

    urls = addresses(settings)
    links = [f"{url}join?key={settings.class_key}" for url in urls] if settings.class_key else []
    print(f"Ravine is at {urls[0]} and keeps its runs in {settings.data_dir}. Ctrl+C stops it.", file=sys.stderr)
    if links:
        print(f"Starting work needs the class key. Join link: {' or '.join(links)}", file=sys.stderr)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[(links or urls)[0]], daemon=True).start()
    _allow_many_connections()
    services = Services(settings, database)
    config = uvicorn.Config(
        create_app(services), log_level="warning", timeout_graceful_shutdown=3, ws="none", backlog=BACKLOG
    )
    gc.freeze()  # or the first collection would search all that has been loaded
    gc.enable()
    with closing(database), suppress(KeyboardInterrupt):
        _Server(config, services).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        sys.exit(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.")
    if sys.platform == "linux":
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED)
    return listener


def _allow_many_connections() -> None:
    """The usual limit of 1,024 open files, or 256 on macOS, is too few for a class."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 < hard < OPEN_FILES else OPEN_FILES, hard))


def addresses(settings: Settings) -> list[str]:
    """Where visitors can find the server, the likeliest first."""
    if settings.public:
        return [f"{settings.public.origin}{settings.public.root}/"]
    names = [settings.host]
    if settings.host in ("0.0.0.0", "::"):
        names = [*settings.allowed_hosts, *_on_networks(six=settings.host == "::")] or ["localhost"]
    return [f"http://{f'[{name}]' if ':' in name else name}:{settings.port}/" for name in names]


def _on_networks(six: bool) -> list[str]:
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = (each for name, addresses in psutil.net_if_addrs().items() if name in up for each in addresses)
    own = (ip_address(each.address) for each in found if each.family == (socket.AF_INET6 if six else socket.AF_INET))
    return [str(address) for address in own if not (address.is_loopback or address.is_link_local)]
